"use client";

import { ChevronRight, FileCode, Folder } from "lucide-react";
import Link from "next/link";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { Fragment, type ReactNode } from "react";
import { apiUrl } from "@/components/api/client";
import { useApi } from "@/components/api/hooks";
import { fileHref } from "@/components/files/file-parts";
import { useRepository } from "@/components/shell/repository-context";
import { Card } from "@/components/ui/card";
import { Change } from "@/components/ui/change";
import { fileName } from "@/components/ui/code";
import { ExportLink } from "@/components/ui/export-link";
import { Select } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/pager";
import { useRange } from "@/components/ui/range";
import { EmptyState, Loaded } from "@/components/ui/states";
import { ROW_TARGET, Table, Td, Th, Tr } from "@/components/ui/table";
import { Tabs } from "@/components/ui/tabs";
import { coverageOf } from "@/lib/insights/coverage/shares";
import { GROUP_COLORS, useGroup } from "./groups";
import { LineCells, LineHeaders } from "./layer-table";
import { StrengthCell, useStrength } from "./strength";

const PAGE_SIZE = 15;
const VIEWS = [
  { value: "modules", label: "Modules" },
  { value: "files", label: "File tree" },
] as const;
const SORTS = { missed: "Most missed lines", coverage: "Lowest coverage", name: "Name" };
type Sort = keyof typeof SORTS;

interface ViewProps {
  sort: Sort;
  sorter: ReactNode;
  onOpen(folder: string): void;
}

/** Shows the coverage by module or by folder. */
export function Breakdown(): ReactNode {
  const [{ view, sort, folder }, set] = useQueryStates({
    view: parseAsStringLiteral(["modules", "files"]).withDefault("modules"),
    sort: parseAsStringLiteral(Object.keys(SORTS) as Sort[]).withDefault("missed"),
    folder: parseAsString.withDefault(""),
    page: parseAsInteger,
  });
  const props: ViewProps = {
    sort,
    onOpen: (folder) => set({ view: "files", folder, page: null }, { history: "push" }),
    sorter: (
      <Select
        aria-label="Sort by"
        value={sort}
        onChange={(event) => set({ sort: event.target.value as Sort, page: null })}
      >
        {Object.entries(SORTS).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    ),
  };
  return (
    <Tabs label="Breakdown" value={view} options={VIEWS} onChange={(view) => set({ view, page: null })}>
      {view === "modules" ? <Modules {...props} /> : <Tree {...props} folder={folder} />}
    </Tabs>
  );
}

function Modules({ sort, sorter, onOpen }: ViewProps): ReactNode {
  const { api } = useRepository();
  const [[group], [range], paging] = [useGroup(), useRange(), usePaging(PAGE_SIZE)];
  const filter = { ...range, group, sort };
  const query = useApi(`${api}/coverage/modules`, { ...filter, ...paging.query }, { refresh: "slow" });
  const strength = useStrength();
  return (
    <Card
      title="By module"
      actions={
        <>
          {sorter}
          <ExportLink href={apiUrl(`${api}/exports/modules`, filter)}>Export modules</ExportLink>
        </>
      }
    >
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            <Table label="Coverage by module">
              <thead>
                <tr>
                  <Th grow sorted={sort === "name" && "ascending"}>
                    Module
                  </Th>
                  <Th numeric wide>
                    Files
                  </Th>
                  <LineHeaders sort={sort} />
                  <Th numeric wide>
                    Change
                  </Th>
                  <Th numeric wide={sort === "missed"}>
                    Strength
                  </Th>
                </tr>
              </thead>
              <tbody>
                {items.map((module) => (
                  <Tr key={module.path} className="relative">
                    <Td grow>
                      <button
                        type="button"
                        data-row
                        className={`font-medium ${ROW_TARGET}`}
                        onClick={() => onOpen(module.path)}
                      >
                        {module.path || "(root)"}
                      </button>
                    </Td>
                    <Td numeric wide className="text-muted">
                      {formatCount(module.files)}
                    </Td>
                    <LineCells sort={sort} lines={module} color={GROUP_COLORS[group === "app" ? "mvvm" : group]} />
                    <Td numeric wide>
                      <Change from={coverageOf(module.before)} to={coverageOf(module)} />
                    </Td>
                    <StrengthCell
                      wide={sort === "missed"}
                      strength={strength?.modules.find(({ path }) => path === module.path)}
                    />
                  </Tr>
                ))}
              </tbody>
            </Table>
            {total === 0 && <NoFiles />}
            <Pager paging={paging} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Tree({ folder, sort, sorter, onOpen }: ViewProps & { folder: string }): ReactNode {
  const { api, href } = useRepository();
  const [[group], [range], paging] = [useGroup(), useRange(), usePaging(PAGE_SIZE)];
  const query = useApi(`${api}/coverage/tree`, { ...range, folder, group, sort, ...paging.query }, { refresh: "slow" });
  const look = `flex items-center gap-2 font-medium [&>svg]:text-muted ${ROW_TARGET}`;
  return (
    <Card title={<Breadcrumbs folder={folder} onOpen={onOpen} />} actions={sorter}>
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            <Table label="File tree">
              <thead>
                <tr>
                  <Th grow sorted={sort === "name" && "ascending"}>
                    Name
                  </Th>
                  <Th numeric wide>
                    Files
                  </Th>
                  <LineHeaders sort={sort} />
                </tr>
              </thead>
              <tbody>
                {items.map(({ path, kind, files, ...lines }) => (
                  <Tr key={`${kind} ${path}`} className="relative">
                    <Td grow>
                      {kind === "folder" ? (
                        <button type="button" data-row className={look} onClick={() => onOpen(path)}>
                          <Folder /> {fileName(path)}
                        </button>
                      ) : (
                        <Link data-row prefetch={false} className={look} href={fileHref(href, path)}>
                          <FileCode /> <span className="truncate">{fileName(path)}</span>
                        </Link>
                      )}
                    </Td>
                    <Td numeric wide className="text-muted">
                      {kind === "folder" && formatCount(files)}
                    </Td>
                    <LineCells sort={sort} lines={lines} color={GROUP_COLORS[group === "app" ? "mvvm" : group]} />
                  </Tr>
                ))}
              </tbody>
            </Table>
            {total === 0 && <NoFiles />}
            <Pager paging={paging} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Breadcrumbs({ folder, onOpen }: { folder: string; onOpen(folder: string): void }): ReactNode {
  const { name } = useRepository();
  const segments = folder.split("/").filter(Boolean);
  return (
    <span className="wrap-anywhere flex flex-wrap items-center gap-1">
      {[name, ...segments].map((label, depth) => {
        const path = segments.slice(0, depth).join("/");
        if (depth === segments.length) return <span key={path}>{label}</span>;
        return (
          <Fragment key={path}>
            <button type="button" className="py-0.5 font-normal text-muted hover:text-ink" onClick={() => onOpen(path)}>
              {label}
            </button>
            <ChevronRight className="size-3.5 text-faint" />
          </Fragment>
        );
      })}
    </span>
  );
}

function NoFiles(): ReactNode {
  return (
    <EmptyState icon={Folder} title="No files here">
      Choose another layer or folder.
    </EmptyState>
  );
}
