import { data, Evaluator, Lexer, Parser } from "@actions/expressions";

/** The value of a workflow's expression, by GitHub's own library, with this as its context `github`. */
export function evaluate(expression: string, github: object): string {
  const { tokens } = new Lexer(expression).lex();
  const parsed = new Parser(tokens, ["github"], []).parse();
  const context = JSON.parse(JSON.stringify({ github }), data.reviver);
  return new Evaluator(parsed, context).evaluate().coerceString();
}

/** Whether an `if` lets this event through. It throws on one that needs more than the context `github`. */
export function lets(condition: string, github: object): boolean {
  const bare = condition.trim().replace(/^\$\{\{(.*)\}\}$/s, "$1");
  return evaluate(`!!(${bare})`, github) === "true";
}
