import { holdsCode, isCode } from "./code.ts";
import type { Span } from "./place.ts";
import { isPasswordLike, isPlaceholder, isRandom } from "./values.ts";

/** The pattern's group is the secret. `hint` is a piece of the pattern that is far quicker to look for. */
type Place = { hint: RegExp; pattern: RegExp; holdsSecret(value: string): boolean };

/** Documentation writes these where the password goes. */
const isRealPassword = (value: string): boolean => !/^(pass(word|wd)?|pwd?|secret|token|x-oauth-basic)$/i.test(value);

const place = (hint: RegExp, pattern: RegExp, holdsSecret = isRealPassword): Place => ({ hint, pattern, holdsSecret });

const URL_WITH_USER = /:\/\/(?:(?!:\/\/)[^\s"'`@]){1,400}@/;

/** Places that hold a secret without naming it. */
const PLACES: Place[] = [
  // scheme://user:password@host, and a token in the place of the user
  place(URL_WITH_USER, /:\/\/[^\s:/"'`]{0,128}:(?!\d+[/?#])([^\s/"'`]{1,256})@(?=[\w[${/])/dg),
  place(URL_WITH_USER, /:\/\/[\w.-]{0,128}:(?!\d{2,5}\/)([A-Za-z\d+/]{8,256}={0,2})@(?=[\w[${])/dg, isPasswordLike),
  place(URL_WITH_USER, /:\/\/([\w-]{16,256})(?::|:x-oauth-basic)?@/dg, isRandom),
  // The connection strings of Go's MySQL driver and of Oracle, and a line of .pgpass
  place(/@(?:tcp|unix)\(/, /:([^\s:"'`]{1,64})@(?:tcp|unix)\(/dg),
  place(/jdbc:/, /jdbc:oracle:\w+:\w+\/([^\s@"'`]{1,64})@/dg),
  place(/:\d\d\d\d:/, /^[\w.*-]{1,128}:\d{4}:[\w*-]{1,64}:[\w*-]{1,64}:([^\s:]{3,128})$/dgm),
  // Headers, and calls that take the secret second
  place(/Bearer /, /\bBearer ([\w+/.~-]{12,}=*)/dg, isPasswordLike),
  place(/Basic /, /\bBasic ([A-Za-z\d+/]{12,}=*)/dg, isRandom),
  place(
    /auth ?= ?\(|Auth\(|Credentials?\(|login\(|WiFi\.begin\(/,
    /(?:auth ?= ?|Auth|Credentials?|login|WiFi\.begin)\((?:["'][^\n"']{1,64}["']|[\w$.]{1,64}), ?["']([^\s"']{1,128})["']/dg,
    isPasswordLike,
  ),
  place(/jwt\./, /jwt\.\w{4,6}\([^\n]{1,100}?, ?["']([^\s"']{1,256})["']/dg, isPasswordLike),
  place(/btoa\(/, /btoa\(["'][\w.@-]{1,64}:([^\s"']{1,128})["']/dg),
  // Calls that take it third
  place(
    /getConnection\(|mysql|PDO\(|Sequelize\(/,
    /(?:getConnection|mysqli?(?:_connect)?|PDO|Sequelize)\((?:\s{0,40}(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w$.>-]{1,60}),){2}\s{0,40}["']([^\s"']{1,128})["']\s{0,40}[,)]/dg,
  ),
  // The file of keys that AWS hands out
  place(/AKIA/, /\bAKIA[A-Z\d]{16},([A-Za-z\d+/]{40})(?![\w+/])/dg),
  // SQL and command lines
  place(/IDENTIFIED|identified/, /IDENTIFIED (?:WITH \w+ )?BY '([^\s']{1,128})'/dgi),
  place(
    /PASSWORD '|password '/,
    /\b(?:WITH|LOGIN|ENCRYPTED|(?:CREATE|ALTER) (?:USER|ROLE) [\w" ]{1,100}?) PASSWORD '([^\s']{1,128})'/dgi,
  ),
  place(/-SecureString /, /ConvertTo-SecureString (?:-\w{1,20} ){0,3}["']([^\s"']{1,128})["']/dg),
  place(/sqlcmd /, /\bsqlcmd (?:[^\n;&|]{0,200}? )?-P ["']?([^\s"'`;&|]{3,128})/dg),
  place(/-stdin/, /\becho ["']?([^\s"'`;&|]{6,256})["']? ?\|[^\n|]{1,200}--password-stdin/dg, isPasswordLike),
  place(/chpasswd/, /\becho ["']?\w{1,32}:([^\s"'|]{1,128})["']? ?\| ?(?:sudo )?chpasswd/dg),
  place(/curl /, /\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{0,64}:([^\s"'`;&|]{1,128})/dg),
  place(/mysql/, /\bmysql\w{0,5} (?:[^\n;&|]{0,200}? )?-p["']?([^\s"'`;&|]{3,128})/dg),
  place(
    /sshpass |docker login |redis-cli /,
    /\b(?:sshpass|docker login|redis-cli) (?:[^\n;&|]{0,200}? )?-[pa] ["']?([^\s"'`;&|]{3,128})/dg,
    isPasswordLike,
  ),
];

const ANY_HINT = new RegExp(PLACES.map(({ hint }) => hint.source).join("|"), "g");

/** The secrets inside URLs, connection strings, headers and command lines. */
export function embeddedSecrets(text: string): Span[] {
  // The text is read once for all hints.
  const hints = text.match(ANY_HINT)?.join("\n") ?? "";
  return PLACES.filter(({ hint }) => hint.test(hints)).flatMap(({ pattern, holdsSecret }) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const [from, to] = match.indices?.[1] ?? [0, 0];
      const value = text.slice(from, to);
      return holdsSecret(value) && !isPlaceholder(value) && !isCode(value) ? { from, to } : [];
    }),
  );
}

const SECRET_KIND = /kind: Secret\b/;
const DOCUMENT_START = /^(?=---)/m;
const DATA_BLOCK = /^(?:data|stringData):\r?\n(?: .*\r?\n?)+/gm;
const DATA_VALUE = /^( +[\w.-]+: ["']?)([^\s"']+)["']?$/gm;
const MAX_PASSWORD = 256;

function isSecretData(value: string): boolean {
  if (/^[A-Za-z\d+/]{8,}=*$/.test(value)) return true;
  return (
    value.length <= MAX_PASSWORD && isPasswordLike(value) && !isPlaceholder(value) && !holdsCode(value, "settings")
  );
}

function dataIn(document: string, offset: number): Span[] {
  return [...document.matchAll(DATA_BLOCK)].flatMap((block) =>
    [...block[0].matchAll(DATA_VALUE)].flatMap(({ index, 1: name = "", 2: value = "" }) => {
      const from = offset + block.index + index + name.length;
      return isSecretData(value) ? { from, to: from + value.length } : [];
    }),
  );
}

/** The values of a Kubernetes Secret, whatever their names. A ConfigMap in the same file keeps its own. */
export function manifestSecrets(text: string): Span[] {
  if (!text.includes("kind: Secret")) return [];
  const spans: Span[][] = [];
  let offset = 0;
  for (const document of text.split(DOCUMENT_START)) {
    if (SECRET_KIND.test(document)) spans.push(dataIn(document, offset));
    offset += document.length;
  }
  return spans.flat();
}
