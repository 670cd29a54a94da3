import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { execa } from "execa";
import { buildSchema, NoDeprecatedCustomRule, parse, specifiedRules, validate } from "graphql";
import { expect, it } from "vitest";
import { POST as receiveWebhook } from "@/app/api/webhooks/github/route";
import { initialise } from "@/cli/init/initialise";
import { PERMISSIONS } from "@/lib/forge/github/app-manifest";
import { WEBHOOK_EVENTS } from "@/lib/forge/github/webhooks";
import { db } from "@/lib/platform/database";
import { packagePath } from "@/lib/platform/paths";
import { gitRepository } from "@/tests/support/git";
import { useGitHub } from "@/tests/support/github/loop";
import { ROUTES } from "@/tests/support/github/rest";
import { fromCondaForge } from "./conda-forge";
import { tour } from "./github-tour";

const github = useGitHub();
const published = (file) => JSON.parse(readFileSync(packagePath("contracts/node_modules/@octokit", file), "utf8"));

/** OpenAPI's `nullable` as JSON Schema has it. The stand-in answers with few fields, so for answers none is required. */
function asJsonSchema(node, forAnswers) {
  if (Array.isArray(node)) return node.map((each) => asJsonSchema(each, forAnswers));
  if (typeof node !== "object" || node === null) return node;
  const { nullable, example, examples, ...rest } = node;
  const schema = Object.fromEntries(
    Object.entries(rest).map(([key, value]) => [
      forAnswers && key === "oneOf" ? "anyOf" : key,
      asJsonSchema(value, forAnswers),
    ]),
  );
  if (forAnswers && Array.isArray(schema.required)) delete schema.required;
  return nullable === true ? { anyOf: [schema, { type: "null" }] } : schema;
}

function checker(components, forAnswers) {
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, inlineRefs: false });
  ajv.addSchema({ components: { schemas: asJsonSchema(components.schemas, forAnswers) } }, "github");
  const compiled = new Map();
  return (schema, value) => {
    const text = JSON.stringify(asJsonSchema(schema, forAnswers)).replaceAll('"#/', '"github#/');
    if (!compiled.has(text)) compiled.set(text, ajv.compile(JSON.parse(text)));
    return compiled.get(text)(value) ? [] : [ajv.errorsText(compiled.get(text).errors)];
  };
}

let toured = null;
const traffic = async () => {
  toured ??= tour(github);
  await toured;
  return github.hub.traffic;
};

it.each(["api.github.com", "ghes-3.18"])(
  "sends and gets only what %s's OpenAPI description allows, on every route",
  async (server) => {
    const { paths, components } = published(`openapi/generated/${server}.json`);
    const resolved = (node) =>
      node?.$ref
        ?.split("/")
        .slice(2)
        .reduce((at, key) => at[key], components) ?? node;
    const [checkRequest, checkAnswer] = [checker(components, false), checker(components, true)];
    const rest = (await traffic()).filter(({ name }) => /^[A-Z]+ /.test(name));

    const faults = rest.flatMap(({ name, query, body, status, answer }) => {
      const [method, route] = name.split(" ");
      const operation = paths[route]?.[method.toLowerCase()];
      if (!operation) return [`${name} does not exist`];
      const parameters = (operation.parameters ?? []).map((each) => resolved(each).name);
      const request = operation.requestBody?.content["application/json"].schema;
      const fields = [request, ...(request?.oneOf ?? [])].flatMap((schema) => Object.keys(schema?.properties ?? {}));
      const response = resolved(operation.responses[status]);
      const answerSchema = status < 300 && response?.content?.["application/json"]?.schema;
      return [
        ...Object.keys(query)
          .filter((key) => !parameters.includes(key))
          .map((key) => `has no parameter ${key}`),
        ...Object.keys(body ?? {})
          .filter((key) => !fields.includes(key))
          .map((key) => `has no field ${key}`),
        ...(body && request ? checkRequest(request, body) : []),
        ...(status < 400 && !response ? [`never answers ${status}`] : []),
        ...(answerSchema ? checkAnswer(answerSchema, answer) : []),
      ].map((fault) => `${name}: ${fault}`);
    });

    expect([...new Set(faults)]).toEqual([]);
    expect(Object.keys(ROUTES).filter((route) => !rest.some(({ name }) => name === route))).toEqual([]);
    for (const [name, level] of Object.entries(PERMISSIONS))
      expect(components.schemas["app-permissions"].properties[name].enum).toContain(level);
  },
);

it("sends every query in the source, each valid and free of deprecated fields by GitHub's GraphQL schema", async () => {
  const schema = buildSchema(readFileSync(packagePath("node_modules/@octokit/graphql-schema/schema.graphql"), "utf8"), {
    assumeValid: true,
  });
  const sent = (await traffic()).filter(({ name }) => /^(query|mutation) /.test(name));
  const { stdout } = await execa("grep", ["-rhoE", "(query|mutation) \\w+\\(", packagePath("lib/forge/github")]);

  const faults = [...new Set(sent.map(({ body }) => body.query))].flatMap((query) =>
    validate(schema, parse(query), [...specifiedRules, NoDeprecatedCustomRule]),
  );

  expect([...new Set(faults.map(({ message }) => message))]).toEqual([]);
  expect(new Set(sent.map(({ name }) => `${name}(`))).toEqual(new Set(stdout.split("\n")));
});

it("takes every published webhook example, and finds what each of our events is about", async () => {
  const { hub, remote, settle } = await github.connected();
  const about = {
    check_run: (payload) => ({ commit: payload.check_run.head_sha }),
    check_suite: (payload) => ({ commit: payload.check_suite.head_sha }),
    workflow_run: (payload) => ({ commit: payload.workflow_run.head_sha }),
    status: ({ sha }) => ({ commit: sha }),
    push: ({ ref, forced }) => ref.startsWith("refs/heads/") && { branch: ref.slice("refs/heads/".length), forced },
    issue_comment: ({ issue }) => issue.pull_request && { number: issue.number },
  };
  const ofPullRequest = ({ action, label, pull_request: { number } }) => ({
    number,
    ...(action === "labeled" && { label: label.name }),
  });
  const events = published("webhooks-examples/api.github.com/index.json");
  expect(events.map(({ name }) => name)).toEqual(expect.arrayContaining(WEBHOOK_EVENTS));

  for (const { name: event, examples } of events) {
    for (const [index, example] of examples.entries()) {
      const id = `${event} ${index}`;
      const payload = { ...example, repository: example.repository && { ...example.repository, id: remote.id } };
      const expected = WEBHOOK_EVENTS.includes(event) && (about[event] ?? ofPullRequest)(example);

      expect((await receiveWebhook(hub.requestFor({ id, event, payload }))).status, id).toBe(202);
      expect({ stored: await db().webhookDelivery.findUnique({ where: { id } }) }, id).toMatchObject({
        stored: expected ? { notice: expected } : null,
      });
    }
  }
  await settle();
});

it("writes workflows that pass actionlint", async () => {
  const actionlint = await fromCondaForge("actionlint", "actionlint");
  const projects = [
    { "Package.swift": "// swift-tools-version:5.9\n" },
    {
      "package.json": JSON.stringify({ devDependencies: { vitest: "4", "@vitest/coverage-v8": "4" } }),
      ".nvmrc": "20",
    },
    { ".coverloop.yml": "commands:\n  test: make\ncoverageReport: My App/Tests.xcresult\nrunner: macos\n" },
  ];

  for (const files of projects) {
    const { folder } = gitRepository({ ...files, ".pre-commit-config.yaml": "repos: []\n" });
    const workflows = (await initialise(folder)).written.filter((file) => file.startsWith(".github/"));
    const { exitCode, all } = await execa(actionlint, workflows, {
      cwd: folder,
      all: true,
      reject: false,
    });

    // `make` writes no report of its tests, so there are no results to send.
    expect(workflows).toHaveLength(files[".coverloop.yml"] ? 4 : 5);
    expect([exitCode, all]).toEqual([0, ""]);
  }
});
