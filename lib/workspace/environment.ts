import picomatch from "picomatch";
import { workerConfig } from "@/lib/settings/worker-config";
import { REGISTRY_VARIABLES } from "./sandbox/network/package-managers";

/** What tool chains need to find themselves and their registries. No secret of Coverloop's is among them. */
const ALLOWED = [
  ...["PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LC_*", "XDG_*_HOME"],
  ...["{HTTP,HTTPS,NO}_PROXY", "{http,https,no}_proxy", "SSL_CERT_{FILE,DIR}", "NODE_EXTRA_CA_CERTS"],
  ...["{REQUESTS,CURL}_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT", "npm_config_cache", ...REGISTRY_VARIABLES],
  ...["DEVELOPER_DIR", "SDKROOT", "TOOLCHAINS", "JAVA_HOME", "ANDROID_{HOME,SDK_ROOT}", "GRADLE_USER_HOME"],
  ...["VIRTUAL_ENV", "PYENV_ROOT", "NVM_DIR", "VOLTA_HOME", "PNPM_HOME", "COREPACK_{HOME,INTEGRITY_KEYS}"],
  ...["PYENV_VERSION", "RBENV_ROOT", "RUSTUP_{HOME,TOOLCHAIN}", "{ASDF,MISE}_DATA_DIR", "SWIFTLY_HOME_DIR"],
];
const NEVER = ["DATABASE_URL", "COVERLOOP_*", "NEXTAUTH_*", "GITHUB_WEBHOOK_SECRET", "SLACK_*", "TYPESAFE_*"];
// One pattern with many choices is much quicker to match than many patterns.
const [isUsual, isNever] = [picomatch(`{${ALLOWED}}`), picomatch(`{${NEVER}}`)];

/** The environment of agents and repository commands: the allow-list, the worker's additions, and `names`. */
export function allowedEnvironment(names: string[] = []): Record<string, string> {
  const isAdded = picomatch([...workerConfig().passedVariables, ...names]);
  const isAllowed = (name: string): boolean => (isUsual(name) || isAdded(name)) && !isNever(name);
  const allowed = Object.keys(process.env)
    .filter(isAllowed)
    .map((name) => [name, process.env[name]]);
  // CI keeps test runners out of watch mode.
  return { ...Object.fromEntries(allowed), CI: "true", NO_COLOR: "1" };
}
