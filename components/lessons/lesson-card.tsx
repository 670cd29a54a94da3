"use client";

import { Check, Pencil } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { request } from "@/components/api/client";
import { useAction } from "@/components/api/hooks";
import type { BodyOf, Json } from "@/components/api/routes";
import { type RepositoryPath, useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FilePath } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { Field, Select, Textarea } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Prose } from "@/components/ui/prose";
import type { LessonView } from "@/lib/insights/lessons/lessons";

type Lesson = Json<LessonView>;
type Change = BodyOf<"PATCH", `${RepositoryPath}/lessons/${number}`>;

const SKILL = { sending: "On its way to the skill", open: "In a pull request", merged: "In the skill" };
const STAGES: Record<string, string> = {
  guard: "Guard",
  proof: "Proof",
  judge: "Judge",
  reviewer: "Reviewers",
  ci: "CI",
  merged: "After the merge",
};

function causeName(cause: string): string {
  return cause.replace(/^(\w+)(:?)/, (_, stage, colon) => `${STAGES[stage] ?? stage}${colon && ": "}`);
}

export function LessonCard({ lesson }: { lesson: Lesson }): ReactNode {
  const { api, href, can } = useRepository();
  const { id, cause, campaign, rule, audience, status, skill, skillRunId, cases } = lesson;
  const [isEditing, setEditing] = useState(false);
  const patch = (body: Change): Promise<unknown> => request("PATCH", `${api}/lessons/${id}`, { body });
  const decide = useAction(patch);
  const edit = useAction(patch, { showsError: true, onSuccess: () => setEditing(false) });

  const actions = can("admin") && (
    <>
      <Button size="sm" variant="ghost" onClick={() => setEditing(true)}>
        <Pencil /> Edit
      </Button>
      {status !== "dismissed" && (
        <Button size="sm" disabled={decide.isPending} onClick={() => decide.mutate({ status: "dismissed" })}>
          Dismiss
        </Button>
      )}
      {status !== "accepted" && (
        <Button
          size="sm"
          variant="primary"
          disabled={decide.isPending}
          onClick={() => decide.mutate({ status: "accepted" })}
        >
          <Check /> Accept
        </Button>
      )}
    </>
  );
  return (
    <Card title={<span className="truncate">{causeName(cause)}</span>} description={campaign} actions={actions}>
      <div className="flex flex-col gap-2 p-4">
        <Prose>{rule}</Prose>
        <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
          <Badge>{audience === "writer" ? "For the writer" : "For the judge"}</Badge>
          {skill !== "unsent" && <Badge tone="accent">{SKILL[skill]}</Badge>}
          {skillRunId && (
            <Link href={`${href}/runs/${skillRunId}`} className="link">
              The run on the skill
            </Link>
          )}
          {lesson.decidedBy && <span>Last changed by {lesson.decidedBy}</span>}
        </div>
      </div>
      <ul className="border-t">
        <DisclosureRow summary={<span className="grow text-muted">{plural(cases.length, "case")} behind it</span>}>
          {cases.map(({ key, path, text, runId, number }) => (
            <div key={key} className="flex flex-col gap-1">
              <Link
                href={number ? `${href}/pulls/${number}` : `${href}/runs/${runId}`}
                className="block hover:underline"
              >
                <FilePath path={path} />
              </Link>
              <Prose>{text}</Prose>
            </div>
          ))}
        </DisclosureRow>
      </ul>
      {isEditing && (
        <FormDialog
          title="Edit the lesson"
          submitLabel="Save"
          action={edit}
          onClose={() => setEditing(false)}
          onSubmit={(values) =>
            edit.mutate({ rule: String(values.get("rule")), audience: values.get("audience") as Lesson["audience"] })
          }
        >
          <Field label="Rule">
            <Textarea name="rule" required defaultValue={rule} />
          </Field>
          <Field label="Who is told">
            <Select name="audience" defaultValue={audience}>
              <option value="writer">The writer, in its prompt</option>
              <option value="judge">The judge, as a check</option>
            </Select>
          </Field>
        </FormDialog>
      )}
    </Card>
  );
}
