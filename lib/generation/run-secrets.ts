import type { Agent } from "@/lib/agents/agent";
import { givenSecrets } from "@/lib/agents/given-secrets";
import type { Secret } from "@/lib/platform/find-secrets";
import { encodedSecretMasker } from "@/lib/platform/mask";

/**
 * How long the list of secrets is reused. An agent may print thousands of lines a second, and no model answers within
 * this time.
 */
const FRESH_FOR_MS = 250;

/**
 * Every secret that a run's agent has had. A sign-in may be renewed during the run, and the old one must still be
 * masked.
 */
export class RunSecrets {
  private readonly seen = new Map<string, Secret>();
  private masker = encodedSecretMasker([]);
  private readAt = Number.NEGATIVE_INFINITY;

  /** Returns the current secrets, together with all that earlier calls found. */
  read(): Secret[] {
    const fresh = givenSecrets().filter(({ value }) => !this.seen.has(value));
    for (const secret of fresh) this.seen.set(secret.value, secret);
    const secrets = [...this.seen.values()];
    if (fresh.length > 0) this.masker = encodedSecretMasker(secrets);
    this.readAt = performance.now();
    return secrets;
  }

  mask(text: string): string {
    // Nothing runs before the first read, so there is nothing to mask yet. This lets a bad setting that fails that read
    // be logged.
    if (Number.isFinite(this.readAt) && performance.now() - this.readAt > FRESH_FOR_MS) this.read();
    return this.masker(text);
  }
}

/** Wraps the agent so that its secrets are read before and after each call, and masked in its answer. */
export function maskedAgent(agent: Agent, secrets: RunSecrets): Agent {
  return {
    ...agent,
    async run(request) {
      secrets.read();
      const { ending, text } = await agent.run(request);
      secrets.read();
      return { ending, text: secrets.mask(text) };
    },
  };
}
