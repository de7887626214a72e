import fc from "fast-check";

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const DIGITS = "0123456789";

/** Everyday ways to write a secret, as [path, text, secret]. The secrets are made up from the seed. */
export function secretForms(seed: number): [string, string, string][] {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 8000 });
  const draw = (length, alphabet = LOWER + UPPER + DIGITS) =>
    Array.from({ length }, () => alphabet[numbers.pop() % alphabet.length]).join("");
  const hex = (length) => draw(length, `abcdef${DIGITS}`);
  const password = () => `${draw(9)}${draw(1, LOWER)}${draw(2, DIGITS)}`;
  const word = () => `w${draw(7, LOWER)}`;
  const token = () => `${draw(31)}7`;
  const symbols = () => `${draw(4)}#${draw(3)}!k${draw(2, DIGITS)}@`;
  const pem = (edge) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

  // § stands for the secret.
  const forms = [
    [".env", "SECRET_KEY=§", token],
    [".env", "DB_PASS=§ # prod", password],
    [".env", "POSTGRES_PASSWORD=§\r\nPORT=1", word],
    [".env.production", 'export MAIL_PASSWORD="§"', () => `${word()} ${word()} ${word()}`],
    [".env", "ADMIN_PASSWORD=§", symbols],
    [".env", "SLACK_TOKEN_2=§", token],
    [".env", "APP_KEY=base64:§", () => `${draw(43)}=`],
    [".env", "REDIS_URL=redis://:§@cache:6379/0", password],
    [".env", "SENTRY_DSN=https://§@o1.ingest.example/2", () => hex(32)],
    ["config.yml", "db:\n  password: §", word],
    ["config.yml", "client_secret: '§' # rotate", symbols],
    ["config.yml", "api-key: >-\n  §\n", token],
    ["secrets.yml", "secret_key_base: §", () => hex(128)],
    ["compose.yaml", "    environment:\n      - MYSQL_ROOT_PASSWORD=§", word],
    ["compose.yaml", "      RABBITMQ_DEFAULT_PASS: §", word],
    ["compose.yaml", ["      PASSWORD: $", "{DB_PASSWORD:-§}"].join(""), password],
    ["pod.yaml", "- name: DB_PASSWORD\n  value: §", password],
    ["secret.yaml", "kind: Secret\ndata:\n  login: §", () => `${draw(14)}==`],
    ["kubeconfig", "    client-key-data: §", () => draw(400)],
    [".github/workflows/ci.yml", "    env:\n      NPM_TOKEN: §", token],
    ["app.json", '{"user":"a","password":"§"}', word],
    ["task.json", '{ "name": "API_TOKEN", "value": "§" }', token],
    ["appsettings.json", '"Db": "Server=db;User Id=sa;Password=§;Encrypt=true"', password],
    ["appsettings.json", '"Blob": "AccountName=a;AccountKey=§;EndpointSuffix=x"', () => `${draw(86)}==`],
    [".docker/config.json", '"auth": "§"', token],
    ["app.toml", 'token = "§"', token],
    ["app.ini", "[db]\npasswd = §", word],
    ["application.properties", "spring.datasource.password=§", symbols],
    ["application.properties", "url=jdbc:mysql://db/shop?user=a&password=§&ssl=true", password],
    ["application.properties", "url=jdbc:oracle:thin:scott/§@db:1521:x", password],
    ["settings.xml", "<password>§</password>", password],
    ["Web.config", '<add key="ApiKey" value="§" />', token],
    ["Info.plist", "<key>ClientSecret</key>\n<string>§</string>", token],
    [".npmrc", "//registry.example/:_authToken=§", token],
    [".netrc", "machine a login b password §", password],
    [".aws/credentials", "aws_secret_access_key = §", () => `${draw(20)}/${draw(9)}+${draw(9)}`],
    ["redis.conf", "requirepass §", password],
    ["main.tf", 'master_password = "§"', symbols],
    ["main.tf", 'variable "db_password" {\n  default = "§"\n}', password],
    ["Dockerfile", "ENV DB_PASSWORD §", password],
    ["Dockerfile", "ARG GH_TOKEN=§", token],
    ["Makefile", "API_KEY ?= §", token],
    ["run.sh", "PGPASSWORD=§ psql -h db", word],
    ["run.sh", "mysql -u root -p§ shop", password],
    ["run.sh", "tool --password § --verbose", password],
    ["run.sh", "curl -u admin:§ https://a.example", password],
    ["run.sh", 'curl -H "Authorization: Bearer §" https://a.example', token],
    ["run.sh", "curl -H 'X-Api-Key: §' https://a.example", token],
    ["run.sh", "git clone https://bot:§@git.example/a.git", password],
    ["run.ps1", '$Password = "§"', symbols],
    ["init.sql", "CREATE USER a IDENTIFIED BY '§';", word],
    ["init.sql", "ALTER ROLE a WITH PASSWORD '§';", word],
    ["a.js", 'const password = "§";', word],
    ["a.js", "const secret = process.env.SECRET || '§';", password],
    ["a.js", 'const apiKey =\n  "§";', token],
    ["a.js", "fetch(`https://a.example/v1?api_key=§&q=1`);", token],
    ["a.js", 'headers: { Authorization: "Basic §" }', () => `${draw(22)}==`],
    ["a.ts", "const clientSecret: string = `§`;", token],
    ["settings.py", "SECRET_KEY = '§'", () => `${draw(20, LOWER)}(#${draw(12, LOWER + DIGITS)}^7)=${hex(12)}`],
    ["a.py", 'connect(host="db", password="§")', password],
    ["a.py", 'os.environ["API_TOKEN"] = "§"', token],
    ["a.py", 'os.getenv("DB_PASSWORD", "§")', password],
    ["a.py", 'URL = "mongodb+srv://app:§@c.example/db"', password],
    ["a.rb", ":password => '§'", word],
    ["wp-config.php", "define('DB_PASSWORD', '§');", symbols],
    ["a.go", 'apiToken := "§"', token],
    ["a.go", 'sql.Open("mysql", "app:§@tcp(db:3306)/shop")', password],
    ["a.go", 'var jwtKey = []byte("§")', token],
    ["A.java", 'source.setPassword("§");', password],
    ["A.java", 'String url = "jdbc:sqlserver://db;user=sa;password=§;";', word],
    ["a.rs", 'const API_KEY: &str = "§";', token],
    ["a.c", '#define WIFI_PASSWORD "§"', password],
    ["build.gradle", 'storePassword "§"', password],
    ["README.md", "Log in with password: `§`", password],
    ["a.js", 'use("§")', () => `eyJ${draw(17)}.eyJ${draw(40)}.${draw(43)}`],
    ["a.js", 'use("§")', () => `sk_${"live"}_${draw(24)}`],
    ["a.js", 'use("§")', () => `AI${"za"}${draw(35)}`],
    ["a.js", 'use("§")', () => `gh${"p"}_${draw(36)}`],
    ["a.js", 'use("§")', () => `gl${"pat"}-${draw(20)}`],
    ["a.js", 'use("§")', () => `AK${"IA"}${draw(16, UPPER + DIGITS)}`],
    ["a.js", 'use("§")', () => `xo${"xb"}-${draw(12, DIGITS)}-${draw(12, DIGITS)}-${draw(24)}`],
    ["a.js", 'use("§")', () => `sk-${"ant"}-api03-${draw(93)}AA`],
    ["a.js", 'use("§")', () => `np${"m"}_${draw(36)}`],
    ["id_rsa", `${pem("BEGIN")}\nMII${draw(61)}\n§\n${pem("END")}`, () => draw(64)],
    ["id_rsa", `${pem("BEGIN")}\nMII${draw(61)}\n§\n${pem("END")}`, () => `${draw(6)}==`],
    ["account.json", `"private_key": "${pem("BEGIN")}\\nMII${draw(61)}\\n§\\n${pem("END")}\\n"`, () => draw(64)],
    ["A.java", `"${pem("BEGIN")}\\n" +\n  "MII${draw(61)}\\n" +\n  "§\\n" +\n  "${pem("END")}";`, () => draw(64)],
  ] as const;
  return forms.map(([path, form, make]) => {
    const secret = make();
    return [path, form.replace("§", () => secret), secret];
  });
}
