import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./place.ts";

/** The first would let a diff switch detection off. The others report more than the secret, so we find theirs. */
const UNUSED_RULES = /filter-comments|basicauth|database-connection-string|privatekey|aws|gcp/;
const RULES = rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id));

/** Formats that secretlint lacks, or knows only at one length. */
const MORE_FORMATS = [
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/]{24,}/, // Stripe
  /AIza[\w-]{35}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{30,}/, // Google
  /sk-(?:ant|proj|svcacct|or)-[\w-]{24,}|sk-[A-Za-z\d]{32,}/, // Model providers
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}|gl(?:rt|dt|ptt)-[\w-]{20,}/,
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{2,8000}\.[\w-]{8,}/, // A signed JSON Web Token
  /SK[a-f\d]{32}\b|key-[a-f\d]{32}\b/, // Twilio, Mailgun
  /do[opr]_v1_[a-f\d]{64}|pypi-AgE[\w-]{40,}|sq0(?:atp|csp)-[\w-]{22,}|sbp_[a-f\d]{40}|ATATT3[\w=-]{40,}/,
  /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  /\d{8,10}:AA[\w-]{33}/, // Telegram
];
const MORE = new RegExp(`\\b(?:${MORE_FORMATS.map(({ source }) => source).join("|")})`, "g");
const DISCORD_WEBHOOK = /(discord(?:app)?\.com\/api\/webhooks\/\d+\/)[\w-]{30,}/g;

/** No token has a space or a bracket in it. */
const TOKEN = /^[\w+/=.:-]{8,}$/;
const TOKEN_CHARACTER = "[\\w+/=.:-]";
/** Spelled out, since the engine then skips ahead by whole stretches, which it does not do for `{20,}`. */
const LONG_WORD = new RegExp(`${TOKEN_CHARACTER.repeat(20)}+`, "g");

type Reported = { message: Record<string, unknown>; range: [number, number] };

/**
 * Calls the rules without @secretlint/core, whose profiler keeps every call in memory.
 * The secret comes from the message's data, because some rules report a range that misses it.
 */
function secretlintSecrets(content: string): Span[] {
  const spans: Span[] = [];
  const context = {
    createTranslator: () => (_id: string, data: object) => data,
    report({ message: { typeName: _, ...data }, range }: Reported) {
      for (const value of Object.values(data).map(String)) {
        const from = content.indexOf(value, range[0]);
        if (from >= 0 && TOKEN.test(value)) spans.push({ from, to: from + value.length });
      }
    },
  };
  for (const rule of RULES) rule.create(context as never, {}).file?.({ content, filePath: "text", ext: "" } as never);
  return spans;
}

function tokensIn(text: string): Span[] {
  const matches = [...text.matchAll(MORE), ...text.matchAll(DISCORD_WEBHOOK)];
  const spans = matches.map(({ index, 0: whole, 1: lead = "" }) => ({
    from: index + lead.length,
    to: index + whole.length,
  }));
  return spans.concat(secretlintSecrets(text));
}

/** The tokens that can be told by their form alone. */
export function vendorSecrets(text: string): Span[] {
  // The rules are slow and most texts have no token, so they first see only the words that are long enough.
  const longWords = [...new Set(text.match(LONG_WORD))].join("\n");
  return longWords && tokensIn(longWords).length > 0 ? tokensIn(text) : [];
}
