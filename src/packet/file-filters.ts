/** By their exact names: anyone can call a file `x.lock`. */
const LOCKFILES = new Set(
  `.terraform.lock.hcl Berksfile.lock Brewfile.lock.json buf.lock buildscript-gradle.lockfile bun.lock bun.lockb
  cabal.project.freeze Cargo.lock Cartfile.resolved Chart.lock composer.lock conan.lock deno.lock devbox.lock
  flake.lock Gemfile.lock gems.locked glide.lock go.sum go.work.sum Gopkg.lock gradle.lockfile mix.lock
  MODULE.bazel.lock npm-shrinkwrap.json package-lock.json Package.resolved packages.lock.json paket.lock pdm.lock
  Pipfile.lock pixi.lock pnpm-lock.yaml Podfile.lock poetry.lock pubspec.lock pylock.toml rebar.lock renv.lock
  settings-gradle.lockfile shard.lock stack.yaml.lock uv.lock yarn.lock`.split(/\s+/),
);

export const isLockfile = (path: string): boolean => LOCKFILES.has(path.slice(path.lastIndexOf("/") + 1));

export const SENSITIVE =
  /auth(?!or(?!i[sz]))|login|passw|secret|token|crypt|permission|session|security|saniti[sz]|oauth|jwt|payment|billing/i;
export const OPERATIONAL =
  /(^|\/)(\.github\/workflows|deploy|infra|k8s|helm|terraform|migrations?)\/|Dockerfile|docker-compose|\.tf$/i;
export const SECONDARY =
  /(^|\/)(tests?|__tests__|spec|docs?|examples?|fixtures?)\/|\.(test|spec)\.|\.(md|txt|rst|snap|svg|csv)$/i;

/** Higher is riskier. It orders the reading when the budget may not cover it all. */
export function riskOf(path: string): number {
  if (SECONDARY.test(path)) return 0;
  return SENSITIVE.test(path) ? 3 : OPERATIONAL.test(path) ? 2 : 1;
}
