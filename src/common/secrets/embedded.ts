import type { Span } from "./place.ts";
import { isCode, isPasswordLike, isPlaceholder, isRandom } from "./values.ts";

/** The pattern's group is the secret. `hint` is a piece of the pattern that is far quicker to look for. */
type Place = { hint: RegExp; pattern: RegExp; holdsSecret(value: string): boolean };

/** Documentation writes these where the password goes. */
const isRealPassword = (value: string): boolean => !/^(pass(word|wd)?|pwd?|secret|token|x-oauth-basic)$/i.test(value);

const place = (hint: RegExp, pattern: RegExp, holdsSecret = isRealPassword): Place => ({ hint, pattern, holdsSecret });

/** Places that hold a secret without naming it. */
const PLACES: Place[] = [
  // scheme://user:password@host, and a token in the place of the user
  place(/:\/\//, /:\/\/[^\s:/"'`]{0,128}:(?!\d+[/?#])([^\s/"'`]{1,256})@(?=[\w[${/])/dg),
  place(/:\/\/[\w-]{16}/, /:\/\/([\w-]{16,256})(?::|:x-oauth-basic)?@/dg, isRandom),
  // The connection strings of Go's MySQL driver and of Oracle, and a line of .pgpass
  place(/@(?:tcp|unix)\(/, /:([^\s:"'`]{1,64})@(?:tcp|unix)\(/dg),
  place(/jdbc:/, /jdbc:oracle:\w+:\w+\/([^\s@"'`]{1,64})@/dg),
  place(/:\d\d\d\d:/, /^[\w.*-]{1,128}:\d{4}:[\w*-]{1,64}:[\w*-]{1,64}:([^\s:]{3,128})$/dgm),
  // Headers, and calls that take the secret second
  place(/Bearer /, /\bBearer ([\w+/.~-]{12,}=*)/dg, isPasswordLike),
  place(/Basic /, /\bBasic ([A-Za-z\d+/]{12,}=*)/dg, isRandom),
  place(
    /auth ?= ?\(|Auth\(|Credential\(|login\(/,
    /(?:auth ?= ?|Auth|Credential|login)\(["'][^\s"']{1,64}["'], ?["']([^\s"']{1,128})["']/dg,
    isPasswordLike,
  ),
  place(/jwt\./, /jwt\.\w{4,6}\([^\n]{1,100}?, ?["']([^\s"']{1,256})["']/dg, isPasswordLike),
  // SQL and command lines
  place(/IDENTIFIED|identified/, /IDENTIFIED (?:WITH \w+ )?BY '([^\s']{1,128})'/dgi),
  place(/PASSWORD '/, /\b(?:WITH|LOGIN|ENCRYPTED) PASSWORD '([^\s']{1,128})'/dg),
  place(/curl /, /\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{0,64}:([^\s"'`;&|]{1,128})/dg),
  place(/mysql/, /\bmysql\w{0,5} (?:[^\n;&|]{0,200}? )?-p["']?([^\s"'`;&|]{3,128})/dg),
  place(
    /sshpass |docker login |redis-cli /,
    /\b(?:sshpass|docker login|redis-cli) (?:[^\n;&|]{0,200}? )?-[pa] ["']?([^\s"'`;&|]{3,128})/dg,
    isPasswordLike,
  ),
];

/** The secrets inside URLs, connection strings, headers and command lines. */
export function embeddedSecrets(text: string): Span[] {
  return PLACES.filter(({ hint }) => hint.test(text)).flatMap(({ pattern, holdsSecret }) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const [from, to] = match.indices?.[1] ?? [0, 0];
      const value = text.slice(from, to);
      return holdsSecret(value) && !isPlaceholder(value) && !isCode(value) ? { from, to } : [];
    }),
  );
}

const DATA_BLOCK = /^(?:data|stringData):\r?\n(?: .*\r?\n?)+/gm;
const DATA_VALUE = /^( +[\w.-]+: ["']?)([A-Za-z\d+/]{8,}=*)["']?$/gm;

/** The base64 values of a Kubernetes Secret, whatever their names. */
export function manifestSecrets(text: string): Span[] {
  if (!text.includes("kind: Secret")) return [];
  return [...text.matchAll(DATA_BLOCK)].flatMap((block) =>
    [...block[0].matchAll(DATA_VALUE)].map(({ index, 1: name = "", 2: value = "" }) => {
      const from = block.index + index + name.length;
      return { from, to: from + value.length };
    }),
  );
}
