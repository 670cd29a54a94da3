import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { NextRequest } from "next/server";
import { afterAll, beforeAll } from "vitest";
import { GET } from "@/app/api/v1/repositories/[repositoryId]/reports/[reportId]/route";
import { POST } from "@/app/api/v1/repositories/[repositoryId]/reports/route";
import * as resultsReceipt from "@/app/api/v1/repositories/[repositoryId]/test-results/[reportId]/route";
import * as results from "@/app/api/v1/repositories/[repositoryId]/test-results/route";
import { createApiToken } from "@/lib/auth/api-tokens";
import { lastReport } from "@/lib/coverage/intake/receipts";
import { coverageTrend, sumLines } from "@/lib/coverage/snapshots";
import { db } from "@/lib/platform/database";
import { connectRepository } from "@/lib/records/repositories";
import { recordReports } from "@/worker/coverage-tasks";
import { gitRepository } from "./git";
import { changeSettings } from "./settings";

/** Source with a fault to plant and no branch, in the language that the path names. */
function sourceFor(path) {
  if (path.endsWith(".py")) return "def save():\n    store()\n";
  return `${path.endsWith(".swift") ? "func" : path.endsWith(".kt") ? "fun" : "function"} save() {\n  store();\n}\n`;
}

/** An LCOV report from a CI machine. Each file is a string with one character a line: 1 covered, 0 not, - not executable. */
export function lcov(files, root = "/home/ci/work/") {
  const record = ([path, marks]) => {
    const lines = [...marks].flatMap((mark, index) => (mark === "-" ? [] : `DA:${index + 1},${mark}\n`));
    return `SF:${root}${path}\n${lines.join("")}end_of_record\n`;
  };
  return Object.entries(files).map(record).join("");
}

/** An xccov report. Each file is [covered, executable, the name of an uncovered function]. */
export function xccov(files) {
  const entries = Object.entries(files).map(([path, [coveredLines, executableLines, name = "load()"]]) => ({
    name: path.split("/").at(-1),
    path: `/Users/ci/app/${path}`,
    coveredLines,
    executableLines,
    functions: [
      { name, lineNumber: 3, executionCount: 0, coveredLines: 0, executableLines: executableLines - coveredLines },
    ],
  }));
  return JSON.stringify({ targets: [{ name: "App.app", files: entries }] });
}

/** A connected git repository of these paths, with an uploader's token and no .coverloop.yml unless one is given. */
export async function reportedRepository(paths, files = {}) {
  const app = gitRepository({ ...Object.fromEntries(paths.map((path) => [path, sourceFor(path)])), ...files });
  const repository = await connectRepository({
    name: "app",
    forge: "local",
    location: app.folder,
    defaultBranch: "main",
  });
  const repositoryId = repository.id;
  const { secret: token } = await createApiToken(db(), {
    name: "ci",
    role: "uploader",
    repositoryId,
    createdBy: "test",
  });

  const post = async (body, labels = {}, headers = {}) => {
    const request = new NextRequest(`http://127.0.0.1/?${new URLSearchParams(labels)}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body,
      duplex: "half",
    });
    const response = await POST(request, { params: Promise.resolve({ repositoryId }) });
    return { status: response.status, ...(await response.json()) };
  };
  const record = () => recordReports({ repositoryId }, new AbortController().signal);

  return {
    ...app,
    repository,
    id: repositoryId,
    token,
    post,
    record,
    head: () => app.git("rev-parse", "HEAD"),
    last: () => lastReport(repositoryId),
    configure: (changes) => changeSettings(repositoryId, changes, { author: "test", note: "" }),
    /** Sends a report, and does the worker's part. */
    async send(body, labels) {
      const answer = await post(body, labels);
      await record();
      return answer;
    },
    /** A commit that git dates as given. */
    commitAt(date, changes = {}) {
      process.env.GIT_COMMITTER_DATE = date;
      try {
        return app.commit(changes);
      } finally {
        delete process.env.GIT_COMMITTER_DATE;
      }
    },
    /** Each file's "covered/executable". */
    async present() {
      const rows = await db().sourceFile.findMany({ where: { repositoryId, reported: true } });
      return Object.fromEntries(rows.map((row) => [row.path, `${row.coveredLines}/${row.executableLines}`]));
    },
    /** Each snapshot's "covered/executable". */
    async trend(range) {
      const sums = (await coverageTrend(repositoryId, range)).map(({ totals }) => sumLines(Object.values(totals)));
      return sums.map(({ coveredLines, executableLines }) => `${coveredLines}/${executableLines}`);
    },
  };
}

/** Serves the routes for coverage and test results on a loopback port, for real clients. `outages` requests are answered with 503 first. */
export function useReportRoutes() {
  const served = { url: "", outages: 0 };
  const server = createServer(async (incoming, outgoing) => {
    const [, repositoryId, kind, reportId] =
      incoming.url.match(/^\/api\/v1\/repositories\/(\w+)\/(reports|test-results)(?:\/(\d+))?/) ?? [];
    if (!repositoryId) return outgoing.writeHead(404).end("<html>");
    if (served.outages > 0) {
      served.outages--;
      return outgoing.writeHead(503).end();
    }
    const { method, headers } = incoming;
    const body = method === "POST" ? Readable.toWeb(incoming) : undefined;
    const request = new NextRequest(served.url + incoming.url, { method, headers, body, duplex: "half" });
    const routes = kind === "reports" ? { POST, GET } : { ...results, ...resultsReceipt };
    const response = await routes[method](request, { params: Promise.resolve({ repositoryId, reportId }) });
    outgoing.writeHead(response.status).end(await response.text());
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    served.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return served;
}
