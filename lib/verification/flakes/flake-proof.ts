import type { ProofRequest } from "../proof/request";
import type { Evidence, FlakeEvidence } from "../verdict";
import type { FlakyCase, FoundCase } from "./flaky-case";

/** The proof of a fix or a removal, under way. */
export interface FlakeProof {
  /** Its sources are the files under test alone. */
  request: ProofRequest;
  flaky: FlakyCase;
  /** The case on the base. */
  before: FoundCase;
  /** Whether the change touches another file than the case's. */
  changesHelpers: boolean;
  evidence: Evidence & { flake: FlakeEvidence };
}
