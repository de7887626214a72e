import type { Span } from "./place.ts";
import { isCode, isPasswordLike, isPlaceholder, isRandom } from "./values.ts";

type Place = { pattern: RegExp; holdsSecret(value: string): boolean };

/** Documentation writes these where the password goes. */
const isRealPassword = (value: string): boolean => !/^(pass(word|wd)?|pwd?|secret|token|x-oauth-basic)$/i.test(value);

/** Places that hold a secret without naming it. The group is the secret. */
const PLACES: Place[] = [
  // scheme://user:password@host, and a token in the place of the user
  { pattern: /:\/\/[^\s:/"'`]{0,128}:(?!\d+[/?#])([^\s/"'`]{1,256})@(?=[\w[${/])/dg, holdsSecret: isRealPassword },
  { pattern: /:\/\/([\w-]{16,256})(?::|:x-oauth-basic)?@/dg, holdsSecret: isRandom },
  // The connection strings of Go's MySQL driver and of Oracle
  { pattern: /:([^\s:"'`]{1,64})@(?:tcp|unix)\(/dg, holdsSecret: isRealPassword },
  { pattern: /jdbc:oracle:\w+:\w+\/([^\s@"'`]{1,64})@/dg, holdsSecret: isRealPassword },
  // A line of .pgpass
  {
    pattern: /^[\w.*-]{1,128}:(?:\d{4,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:([^\s:]{3,128})$/dgm,
    holdsSecret: isRealPassword,
  },
  {
    pattern: /(?:auth ?= ?|Auth|Credential|\.login)\(["'][^\s"']{1,64}["'], ?["']([^\s"']{1,128})["']/dg,
    holdsSecret: isPasswordLike,
  },
  { pattern: /\bjwt\.\w{4,6}\([^\n]{1,100}?, ?["']([^\s"']{1,256})["']/dg, holdsSecret: isPasswordLike },
  { pattern: /\bBearer ([\w+/.~-]{12,}=*)/dg, holdsSecret: isPasswordLike },
  { pattern: /\bBasic ([A-Za-z\d+/]{12,}=*)/dg, holdsSecret: isRandom },
  { pattern: /IDENTIFIED (?:WITH \w+ )?BY '([^\s']{1,128})'/dgi, holdsSecret: isRealPassword },
  { pattern: /\b(?:WITH|LOGIN|ENCRYPTED) PASSWORD '([^\s']{1,128})'/dg, holdsSecret: isRealPassword },
  {
    pattern: /\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{0,64}:([^\s"'`;&|]{1,128})/dg,
    holdsSecret: isRealPassword,
  },
  { pattern: /\bmysql\w{0,5} (?:[^\n;&|]{0,200}? )?-p["']?([^\s"'`;&|]{3,128})/dg, holdsSecret: isRealPassword },
  {
    pattern: /\b(?:sshpass|docker login|redis-cli) (?:[^\n;&|]{0,200}? )?-[pa] ["']?([^\s"'`;&|]{3,128})/dg,
    holdsSecret: isPasswordLike,
  },
];

/** The secrets inside URLs, connection strings, headers and command lines. */
export function embeddedSecrets(text: string): Span[] {
  return PLACES.flatMap(({ pattern, holdsSecret }) =>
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
  if (!/^kind: Secret\b/m.test(text)) return [];
  return [...text.matchAll(DATA_BLOCK)].flatMap((block) =>
    [...block[0].matchAll(DATA_VALUE)].map(({ index, 1: name = "", 2: value = "" }) => {
      const from = block.index + index + name.length;
      return { from, to: from + value.length };
    }),
  );
}
