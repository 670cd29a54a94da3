import { gunzipSync } from "node:zlib";
import { runToEnd } from "@/lib/workspace/launcher";
import { notFound, Refusal } from "./refusal";

const packet = (text) => `${(Buffer.byteLength(text) + 4).toString(16).padStart(4, "0")}${text}`;

/** What git prints after "remote:" when GitHub turns it away. */
const WORDS = {
  "Bad credentials": "Invalid username or token. Password authentication is not supported for Git operations.",
  "Not Found": "Repository not found.",
  "Resource not accessible by integration": "Write access to repository not granted.",
  "Must have push access": "Write access to repository not granted.",
  "Repository was archived so is read-only.": "This repository was archived so it is read-only.",
};

/** Serves one request of git's smart HTTP protocol. */
export async function serveGit(hub, request, { repositoryName, service, body }) {
  const isPush = service === "receive-pack";
  try {
    const caller = hub.identify(request.headers);
    const repository = hub.find(repositoryName) ?? notFound();
    hub.authorise(caller, isPush ? "contents:write" : "contents:read", repository);
    const protocol = request.headers["git-protocol"] ?? "";
    if (request.method === "GET")
      return answer(service, "advertisement", await advertise(repository, service, protocol));

    const input = request.headers["content-encoding"] === "gzip" ? gunzipSync(body) : body;
    const output = isPush
      ? await receive(repository, caller, input)
      : await runService(repository, [service], protocol, input);
    return answer(service, "result", output);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const headers = { "content-type": "text/plain", "www-authenticate": 'Basic realm="GitHub"' };
    return { status: error.status, headers, raw: WORDS[error.message] ?? error.message };
  }
}

const answer = (service, kind, raw) => ({ headers: { "content-type": `application/x-git-${service}-${kind}` }, raw });

async function runService({ bare }, args, protocol, input) {
  const env = { PATH: process.env.PATH, GIT_PROTOCOL: protocol };
  return (await runToEnd({ program: "git", args: [...args, "--stateless-rpc", bare.folder], env, input })).stdout;
}

let capabilities = null;

async function advertise(repository, service, protocol) {
  const ask = () => runService(repository, [service, "--advertise-refs"], protocol);
  if (service === "receive-pack" || protocol !== "version=2")
    return Buffer.concat([Buffer.from(`${packet(`# service=git-${service}\n`)}0000`), await ask()]);
  // Version 2 of the protocol begins with a list of capabilities, which is the same for every repository.
  capabilities ??= await ask();
  return capabilities;
}

/** The rules need the pushed commits, so git takes the push first, and a refused one is then undone. */
async function receive(repository, caller, input) {
  const [, to, branch] = input.toString("latin1", 0, 1000).match(/ ([\da-f]{40}) refs\/heads\/([^\0]+)\0/) ?? [];
  const report = await runService(repository, ["receive-pack"], "", input);
  const isTaken = branch && report.includes(`ok refs/heads/${branch}`);
  const refusal = isTaken && repository.refusalOfPush(branch, /^0+$/.test(to) ? null : to);
  if (!refusal) {
    if (isTaken) repository.noticePush(branch, caller.login);
    return report;
  }
  repository.bare.setBranch(branch, repository.branches.get(branch));
  const status = `${packet("unpack ok\n")}${packet(`ng refs/heads/${branch} ${refusal.reason}\n`)}0000`;
  return `${packet(`\x02${refusal.details ?? ""}`)}${packet(`\x01${status}`)}0000`;
}
