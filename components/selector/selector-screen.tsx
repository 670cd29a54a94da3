"use client";

import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { request } from "@/components/api/client";
import { REFRESH_MS } from "@/components/api/hooks";
import { FORM_FIELDS, isSelectorField } from "@/components/settings/form-fields";
import { LockedNote } from "@/components/settings/locked-note";
import { SaveBar } from "@/components/settings/save-bar";
import { useDraft } from "@/components/settings/use-draft";
import { useSettings } from "@/components/settings/use-settings";
import { useRepository } from "@/components/shell/repository-context";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { Pager, usePaging } from "@/components/ui/pager";
import { SearchBox, useSearch } from "@/components/ui/search";
import { useRowKeys } from "@/components/ui/shortcuts";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useDebounced } from "@/components/ui/use-debounced";
import type { SettingsView } from "@/lib/insights/settings/settings-versions";
import { Outcomes } from "./outcomes";
import { RankingList } from "./ranking-list";
import { LayerPatterns, Priorities, Weights } from "./selector-controls";

const TABS = [
  { value: "ranking", label: "Ranking" },
  { value: "outcomes", label: "Outcomes" },
] as const;
const FITS_THE_WINDOW = "flex flex-col lg:max-h-[calc(100dvh-14.75rem)] [&>:first-child]:shrink-0";

export function SelectorScreen(): ReactNode {
  const { href } = useRepository();
  const settings = useSettings();
  const history = (
    <ButtonLink href={`${href}/settings?tab=history`}>
      <History /> History
    </ButtonLink>
  );
  return (
    <Page title="Selector" wide actions={history}>
      <Loaded query={settings}>{(saved) => <Selector saved={saved} />}</Loaded>
    </Page>
  );
}

function Selector({ saved }: { saved: SettingsView }): ReactNode {
  const { api, can } = useRepository();
  const draft = useDraft("selector", saved);
  const [{ tab }, set] = useQueryStates({
    tab: parseAsStringLiteral(["ranking", "outcomes"]).withDefault("ranking"),
    page: parseAsInteger,
  });
  const paging = usePaging(25);
  const search = useSearch(() => paging.setPage(1));
  const changes = useDebounced(JSON.stringify(draft.changes));
  const query = { ...paging.query, search: search.debounced };
  const previewing = changes !== "{}";
  const ranking = useQuery({
    queryKey: [`${api}/ranking`, query, changes, saved.version],
    queryFn: ({ signal }) =>
      previewing
        ? request("POST", `${api}/ranking/preview`, {
            query,
            body: { changes: JSON.parse(changes) as typeof draft.changes },
            signal,
          })
        : request("GET", `${api}/ranking`, { query, signal }),
    // While a weight is dragged, the list stays in place, faded. Another search or page replaces it at once.
    placeholderData: (previous, last) =>
      JSON.stringify(last?.queryKey[1]) === JSON.stringify(query) ? previous : undefined,
    refetchInterval: REFRESH_MS.slow,
  });
  useRowKeys();

  const { data } = ranking;
  const isOutdated = ranking.isPlaceholderData;
  const movement = previewing && data && (
    <Badge tone="accent">
      Preview: {data.moved === 0 ? "nothing moves" : `${plural(data.moved, "file")} would move`}
    </Badge>
  );
  return (
    <div className="mx-auto grid w-full max-w-7xl grid-cols-1 items-start gap-5 lg:grid-cols-[22rem_minmax(0,1fr)]">
      <fieldset disabled={!can("admin")} className="flex min-w-0 flex-col gap-5">
        {!can("admin") && <Callout>Only an admin can change these.</Callout>}
        <LockedNote fields={FORM_FIELDS.filter(isSelectorField)} draft={draft} />
        <Weights draft={draft} />
        <Priorities draft={draft} />
        <LayerPatterns draft={draft} layers={data?.layers} />
      </fieldset>
      <div className="min-w-0 lg:sticky lg:top-18">
        <Tabs label="Beside the weights" value={tab} options={TABS} onChange={(tab) => set({ tab, page: null })}>
          {tab === "outcomes" ? (
            <Outcomes className={FITS_THE_WINDOW} />
          ) : (
            <Card
              title="Ranking"
              className={FITS_THE_WINDOW}
              actions={
                <>
                  <span role="status">{isOutdated ? <Badge>Ranking again…</Badge> : movement}</span>
                  <SearchBox label="Find any file" search={search} className="w-52" />
                </>
              }
            >
              <Loaded query={ranking}>
                {(loaded) => (
                  <>
                    <div aria-busy={isOutdated} className="relative min-h-0 overflow-y-auto aria-busy:opacity-40">
                      <RankingList ranking={loaded} searching={search.debounced.trim() !== ""} />
                    </div>
                    <Pager paging={paging} total={loaded.total} />
                  </>
                )}
              </Loaded>
            </Card>
          )}
        </Tabs>
      </div>
      <SaveBar draft={draft} />
    </div>
  );
}
