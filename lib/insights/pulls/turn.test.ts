import { expect, it } from "vitest";
import { turnOf } from "./turn";

const GREEN = { ci: "green", approved: false, changeRequest: "none", ownership: "ours" };

it.each([
  [{}, {}, "mine"],
  [{ asksMe: false }, {}, "reviewer"],
  [{ facts: null }, {}, "ci"],
  [{}, { ci: "running" }, "ci"],
  [{ running: true }, { ci: "red" }, "agent"],
  [{ action: "needs-person" }, { approved: true }, "needs-person"],
  [{}, { approved: true, ci: "running" }, "approved"],
  [{}, { approved: true, changeRequest: "answered" }, "mine"],
  [{}, { changeRequest: "unanswered" }, "agent"],
  [{}, { changeRequest: "unanswered", ownership: "theirs" }, "mine"],
  [{ myVerdict: "changes-requested" }, { changeRequest: "unanswered", ownership: "theirs" }, "reviewer"],
  [{ myVerdict: "approved" }, { approved: true, changeRequest: "answered" }, "reviewer"],
  [{ myVerdict: "approved" }, { approved: false }, "mine"],
  [{ freshVerdict: "approved" }, {}, "approved"],
  [{ freshVerdict: "changes-requested" }, {}, "agent"],
  [{ freshVerdict: "rejected", running: true }, {}, "closing"],
])("%o with facts %o is the turn of: %s", (standing, facts, turn) => {
  expect(turnOf({ facts: { ...GREEN, ...facts }, action: "wait", running: false, asksMe: true, ...standing })).toBe(
    turn,
  );
});
