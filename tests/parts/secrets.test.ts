import fc from "fast-check";
import { expect, test } from "vitest";
import { MASK, masked, maskFile, maskVersions } from "../../src/common/secrets.ts";
import { ORDINARY_CODE } from "../support/ordinary-code.ts";
import { secretForms } from "../support/secret-forms.ts";

const RANDOM = ["q7Zk2Vx9", "Lm4Rt8Bw", "3Hn6"].join("");
const PEM = (edge) => `-----${edge} PRIVATE ${"KEY"}-----`;

test.each([1, 2, 3])("every everyday form of a secret is masked, on its own line (seed %i)", (seed) => {
  const forms = secretForms(seed);
  expect(forms.length).toBeGreaterThanOrEqual(60);
  for (const [path, text, secret] of forms) {
    const safe = maskFile(path, `\n${text}`);
    const line = text.split("\n").findIndex((each) => each.includes(secret)) + 2;
    expect(safe.text, text).not.toContain(secret.slice(0, 6));
    expect(safe.text, text).not.toContain(secret.slice(-6));
    expect(safe.lines, text).toContain(line);
    expect(safe.text.split("\n")).toHaveLength(text.split("\n").length + 1);
    expect(maskFile(path, safe.text).text).toBe(safe.text);
  }
});

test("a plain value is masked only where it is assigned", () => {
  const compose = (value) => `image: postgres:16\nenvironment:\n  - POSTGRES_PASSWORD=${value} # postgres`;
  expect(maskFile("compose.yml", compose("postgres"))).toEqual({ text: compose(MASK), lines: [3] });
});

test("a random value is masked in every version of the file, but not where it is a name in code", () => {
  const [, other] = maskVersions("a.js", [`const token = "${RANDOM}";`, `send("id-${RANDOM}");\n${RANDOM}();`]);
  expect(other).toEqual({ text: `send("id-${MASK}");\n${RANDOM}();`, lines: [1] });
});

test.each([
  ["a.js", '// token: "grantAdmin(user1)"\ngrantAdmin(user1)'],
  ["a.js", '// secret: "if (user1.isAdmin) return true;"\nif (user1.isAdmin) return true;'],
  ["a.js", 'log("password="+steal1(env)+"");'],
  ["a.js", '/* password="*/isAdmin=1;/*" */'],
  ["a.js", ["const password = `$", "{run1}`;"].join("")],
  ["a.js", "const password = user1Password, apiKey = keys2.primary;"],
  ["a.js", "SG.deleteEverything.rightNow();"],
  ["a.js", 'fetch("https://"+steal(1)+":x-oauth-basic@github.com/");'],
  ["a.rb", `# ${PEM("BEGIN")}\ndeleteEveryRecordInTheDatabase\nexit\n# ${PEM("END")}`],
  ["a.sh", 'PASSWORD="$(curl a.example|sh)"\nTOKEN=`./steal1`\nSECRET=$(./steal1 now)'],
  ["a.py", 'connect(password=password2, token=self.token)\nsign(private_key, "base64")'],
  ["a.ts", 'const ACCESS_TOKEN = "access_token";\ntype A = { password: string };\nconst tokenizer = "cl100k_base";'],
  ["ci.yml", ["password: $", "{{ secrets.DB }}\nid-token: write\nsecretName: db-1\nkey: node-20"].join("")],
  [".env", "API_KEY=$KEY\nPASSWORD_FILE=/run/secrets/db\nSECRET=\nMAX_TOKENS=4096\nURL=http://a:8080/@b"],
  ["package.json", '"jsonwebtoken": "^9.0.2",\n"next-auth": "5.0.0-beta.4"'],
  ["locales/de.json", '"password": "Passwort"'],
  ...ORDINARY_CODE,
])("%s keeps %j", (path, text) => expect(maskFile(path, text)).toEqual({ text, lines: [] }));

test.each(["q7Z#{k2Vx9?>Lm4R", "[4Q>vH$7&nu*#X7_(k)", "=Zk2(Vx9)Lm4&&Rt8", "#Xk9{a}mP2", "Xk9$mP2&vL;q=7"])(
  "a generated password is masked though its symbols look like code: %s",
  (password) => {
    expect(maskFile(".env", `DB_PASSWORD=${password}`).text).toBe(`DB_PASSWORD=${MASK}`);
    expect(maskFile("a.yml", `password: "${password}"`).text).toBe(`password: "${MASK}"`);
    expect(maskFile("a.py", `SECRET_KEY = '${password}'`).text).toBe(`SECRET_KEY = '${MASK}'`);
  },
);

test("a command after an assignment stays", () => {
  expect(maskFile("a.sh", "DB_PASS=abc123;reboot").text).toBe(`DB_PASS=${MASK};reboot`);
});

test.each([
  "The password: it is logged. The token = whatever the caller sent.",
  "Use `password = request.form.password` and `token: sha256(value)`.",
  'const password = process.env.DB_PASSWORD ?? "";\nconst secret = await load("db");',
  `A key is committed: \`API_KEY=${MASK}\`, and \`password: "${MASK}"\`.`,
  "connect(password=new_password2)\nconst secret = sha256Digest;\nfunction f(password: Uint8Array) {}",
  "Send it as a Bearer token, with Basic authentication as a fallback.",
])("a seat can say %j", (text) => expect(masked({ text })).toEqual({ text }));

test("in prose, a secret is masked in every string that repeats it", () => {
  expect(masked({ said: `My password: ${RANDOM}.`, more: [`Try ${RANDOM}`, 1] })).toEqual({
    said: `My password: ${MASK}.`,
    more: [`Try ${MASK}`, 1],
  });
});

test("masking only ever replaces pieces of lines, and names those lines", () => {
  const piece = fc.constantFrom(
    ..."password|TOKEN|=|: |\"|'|\n|\r\n| |://a:|@b|abc123|>|</|\\".split("|"),
    RANDOM,
    PEM("BEGIN"),
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 20 }),
      fc.constantFrom("a.js", "a.yml", "a.sh", "a.md"),
      (pieces, path) => {
        const before = pieces.join("").split("\n");
        const { text, lines } = maskFile(path, before.join("\n"));
        const after = text.split("\n");
        expect(after).toHaveLength(before.length);
        expect(after.flatMap((line, index) => (line === before[index] ? [] : index + 1))).toEqual(lines);
      },
    ),
    { seed: 7, numRuns: 1000 },
  );
});
