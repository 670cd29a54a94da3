import type { Account } from "./accounts";
import { COMMIT_CHECKS, type CommitChecks } from "./checks";
import { isRefusal } from "./client";
import { graphql, laterPages, PAGE_INFO, type Page } from "./graphql";
import type { Repo } from "./repo";

export interface ReviewNode {
  id: string;
  /** When it was begun, which may be long before it was submitted. */
  createdAt: string;
  state: string;
  body: string;
  author: Account;
  authorCanPushToRepository: boolean;
  commit: { oid: string } | null;
}

export interface ThreadNode {
  id: string;
  isResolved: boolean;
  path: string;
  line: number | null;
  comments: { nodes: { author: Account; body: string; pullRequestReview: { id: string } | null }[] };
}

export interface TimelineNode {
  __typename: string;
  id: string;
  createdAt: string;
  actor: Account;
  body?: string;
  label?: { name: string };
}

/** A review in the timeline. One that is still being written has no time of submission. */
export type ReviewEvent = TimelineNode & Omit<ReviewNode, "author"> & { submittedAt: string | null };

export interface PullRequestNode {
  number: number;
  state: "OPEN" | "CLOSED" | "MERGED";
  isDraft: boolean;
  mergeable: "MERGEABLE" | "CONFLICTING" | "UNKNOWN";
  /** BEHIND only where a rule wants the branch up to date. */
  mergeStateStatus: string;
  isInMergeQueue: boolean;
  headRefOid: string;
  headRef: { target: { oid: string } } | null;
  baseRefName: string;
  /** The base's commit when the head was last pushed. CI tested the head with that commit. */
  baseRefOid: string;
  baseRef: {
    target: { oid: string };
    refUpdateRule: { requiredStatusCheckContexts: string[] | null } | null;
    associatedPullRequests: { nodes: { number: number; state: PullRequestNode["state"]; closedAt: string | null }[] };
  } | null;
  labels: { nodes: { name: string }[] };
  commits: { nodes: { commit: CommitChecks }[] };
  reviewRequests: {
    nodes: { asCodeOwner: boolean; requestedReviewer: (Account & { combinedSlug?: string }) | null }[];
  };
  latestOpinionatedReviews: Page<ReviewNode>;
  latestReviews: Page<ReviewNode>;
  reviewThreads: Page<ThreadNode>;
  timelineItems: { nodes: TimelineNode[] };
  lastBaseChange: { nodes: { __typename: string; createdAt: string; actor?: Account }[] };
  lastForcePush: { nodes: { createdAt: string }[] };
}

const ACCOUNT = "{ __typename login }";
const REVIEW = `id createdAt state body author ${ACCOUNT} authorCanPushToRepository commit { oid }`;

const PAGED = {
  latestOpinionatedReviews: { filter: "writersOnly: true", node: REVIEW },
  latestReviews: { filter: "", node: REVIEW },
  reviewThreads: {
    filter: "",
    node: `id isResolved path line comments(first: 1) { nodes { author ${ACCOUNT} body pullRequestReview { id } } }`,
  },
};

type Paged = keyof typeof PAGED;

function paged(name: Paged, range: string): string {
  return `${name}(${range} ${PAGED[name].filter}) { ${PAGE_INFO} nodes { ${PAGED[name].node} } }`;
}

const fields = (namesTeams: boolean): string => `
  number state isDraft mergeable mergeStateStatus isInMergeQueue headRefOid headRef { target { oid } }
  baseRefName baseRefOid baseRef { target { oid } refUpdateRule { requiredStatusCheckContexts }
    associatedPullRequests(first: 10, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { number state closedAt } } }
  labels(first: 100) { nodes { name } }
  commits(last: 1) { nodes { commit { ${COMMIT_CHECKS} } } }
  reviewRequests(first: 100) { nodes { asCodeOwner requestedReviewer {
    __typename ... on User { login } ${namesTeams ? "... on Team { combinedSlug }" : ""} } } }
  ${(Object.keys(PAGED) as Paged[]).map((name) => paged(name, "first: 20")).join("\n")}
  lastBaseChange: timelineItems(last: 1, itemTypes: [
    BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT, BASE_REF_FORCE_PUSHED_EVENT, BASE_REF_DELETED_EVENT
  ]) {
    nodes {
      __typename
      ... on BaseRefChangedEvent { createdAt }
      ... on AutomaticBaseChangeSucceededEvent { createdAt }
      ... on BaseRefForcePushedEvent { createdAt actor ${ACCOUNT} }
      ... on BaseRefDeletedEvent { createdAt actor ${ACCOUNT} }
    }
  }
  lastForcePush: timelineItems(last: 1, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
    nodes { ... on HeadRefForcePushedEvent { createdAt } }
  }
  timelineItems(last: 50, itemTypes: [ISSUE_COMMENT, PULL_REQUEST_REVIEW, CLOSED_EVENT, REOPENED_EVENT, LABELED_EVENT, REVIEW_REQUESTED_EVENT, BASE_REF_CHANGED_EVENT]) {
    nodes {
      __typename
      ... on IssueComment { id createdAt body actor: author ${ACCOUNT} }
      ... on PullRequestReview { id createdAt submittedAt state body actor: author ${ACCOUNT} authorCanPushToRepository commit { oid } }
      ... on ClosedEvent { id createdAt actor ${ACCOUNT} }
      ... on ReopenedEvent { id createdAt actor ${ACCOUNT} }
      ... on LabeledEvent { id createdAt actor ${ACCOUNT} label { name } }
      ... on ReviewRequestedEvent { id createdAt actor ${ACCOUNT} }
      ... on BaseRefChangedEvent { id createdAt actor ${ACCOUNT} }
    }
  }`;

/**
 * Uses one request, unless a list has more pages or GitHub times out. Pull requests that no longer exist are left out.
 */
export async function queryPullRequests(
  repo: Repo,
  numbers: number[],
  namesTeams: boolean,
): Promise<PullRequestNode[]> {
  let nodes: PullRequestNode[];
  try {
    const { repository } = await graphql<{ repository: Record<string, PullRequestNode | null> }>(
      repo.api,
      `query pullRequests($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) {
        ${numbers.map((number) => `n${number}: pullRequest(number: ${number}) { ...facts }`).join("\n")} } }
      fragment facts on PullRequest { ${fields(namesTeams)} }`,
      // Older servers give mergeStateStatus only as a preview.
      { ...repo.at, mediaType: { previews: ["merge-info"] } },
      // An App that may not read members is refused just the teams that were asked to review.
      ({ type, path = [] }) => (type === "NOT_FOUND" && path.length === 2) || path.includes("requestedReviewer"),
    );
    nodes = Object.values(repository).filter((node) => node !== null);
  } catch (error) {
    // GitHub gives a query ten seconds.
    if (numbers.length === 1 || !(isRefusal(error, 502) || isRefusal(error, 504))) throw error;
    const half = Math.ceil(numbers.length / 2);
    return [
      ...(await queryPullRequests(repo, numbers.slice(0, half), namesTeams)),
      ...(await queryPullRequests(repo, numbers.slice(half), namesTeams)),
    ];
  }

  for (const node of nodes) for (const name of Object.keys(PAGED) as Paged[]) await addLaterPages(repo, node, name);
  return nodes;
}

async function addLaterPages({ api, at }: Repo, node: PullRequestNode, name: Paged): Promise<void> {
  const first: Page<unknown> = node[name];
  if (!first.pageInfo.hasNextPage) return;
  const { repository } = await laterPages<{ repository: { pullRequest: PullRequestNode } }>(
    api,
    first,
    `query laterPage($owner: String!, $repo: String!, $number: Int!, $cursor: String) {
      repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ${paged(name, "first: 100, after: $cursor")} } } }`,
    { ...at, number: node.number },
  );
  first.nodes.push(...repository.pullRequest[name].nodes);
}
