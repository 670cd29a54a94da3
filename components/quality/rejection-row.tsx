"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import type { Json } from "@/components/api/routes";
import { DiffView } from "@/components/code/diff-view";
import { useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { Swatch } from "@/components/ui/chart";
import { fileName } from "@/components/ui/code";
import { DisclosureRow } from "@/components/ui/disclosure-row";
import { sentence } from "@/components/ui/format";
import { Prose } from "@/components/ui/prose";
import { Loaded } from "@/components/ui/states";
import { RowTime } from "@/components/ui/time";
import type { Rejection } from "@/lib/insights/quality/rejections";
import { STAGES } from "./stages";

/** Shows the first failure, which is one that the list's filter asks for. The others are inside. */
export function RejectionRow({ id, paths, failures, runStatus, createdAt }: Json<Rejection>): ReactNode {
  const [first] = failures;
  const summary = (
    <>
      <span className="min-w-0 flex-1 py-0.5">
        <span className="block truncate font-medium">{paths.map(fileName).join(", ")}</span>
        <span className="block truncate text-muted text-xs">
          {first?.message.split("\n", 1)[0]?.replaceAll("`", "")}
        </span>
      </span>
      {runStatus === "succeeded" && (
        <Badge tone="success" className="max-md:hidden">
          Mended later
        </Badge>
      )}
      {first && (
        <span className="flex shrink-0 items-center gap-1.5 font-mono text-xs md:w-36">
          <Swatch color={STAGES[first.stage].color} />{" "}
          <span className="max-w-32 truncate">{first.cause ?? first.code}</span>
        </span>
      )}
      <RowTime date={createdAt} />
    </>
  );
  return (
    <DisclosureRow summary={summary}>
      <Reasons id={id} failures={failures} />
    </DisclosureRow>
  );
}

function Reasons({ id, failures }: Pick<Rejection, "id" | "failures">): ReactNode {
  const { api, href } = useRepository();
  const detail = useApi(`${api}/rejections/${id}`, {}, { refresh: "never" });
  return (
    <Loaded query={detail}>
      {({ diff, runId, round }) => (
        <>
          {failures.map(({ stage, code, cause, message, path, line }) => (
            <div key={`${code} ${path} ${line} ${message}`}>
              <p className="wrap-anywhere text-muted text-xs">
                {sentence(stage)} · {cause ?? code}
                {path && ` · ${fileName(path)}${line ? `:${line}` : ""}`}
              </p>
              <Prose>{message}</Prose>
            </div>
          ))}
          {diff && (
            <div className="[&_section]:bg-surface">
              <DiffView diff={diff} />
            </div>
          )}
          <Link href={`${href}/runs/${runId}`} className="link self-start text-xs">
            Open the run{round > 0 && `, of which this was round ${round}`}
          </Link>
        </>
      )}
    </Loaded>
  );
}
