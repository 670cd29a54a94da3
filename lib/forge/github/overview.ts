import { APP_CHANGE_LABEL } from "@/lib/settings/campaign-names";
import type { Overview } from "../forge";
import { graphql } from "./graphql";
import type { Repo } from "./repo";

type Numbers = { nodes: { number: number }[] };

export async function readOverview({ api, at, settings: { labels } }: Repo): Promise<Overview> {
  const newest = "first: 100, orderBy: { field: UPDATED_AT, direction: DESC }";
  const { repository } = await graphql<{
    repository: {
      nameWithOwner: string;
      url: string;
      defaultBranchRef: { name: string } | null;
      triggered: Numbers;
      generated: Numbers;
      refactorings: Numbers;
    };
  }>(
    api,
    `query overview($owner: String!, $repo: String!, $trigger: String!, $generated: String!, $appChange: String!) {
      repository(owner: $owner, name: $repo) {
        nameWithOwner url defaultBranchRef { name }
        triggered: pullRequests(labels: [$trigger], states: OPEN, ${newest}) { nodes { number } }
        generated: pullRequests(labels: [$generated], states: OPEN, ${newest}) { nodes { number } }
        refactorings: pullRequests(labels: [$appChange], states: OPEN, ${newest}) { nodes { number } } } }`,
    { ...at, trigger: labels.trigger, generated: labels.generated, appChange: APP_CHANGE_LABEL },
  );
  return {
    name: repository.nameWithOwner,
    location: repository.url,
    defaultBranch: repository.defaultBranchRef?.name,
    triggered: repository.triggered.nodes.map(({ number }) => number),
    recentlyOpen: [...repository.generated.nodes, ...repository.refactorings.nodes].map(({ number }) => number),
  };
}
