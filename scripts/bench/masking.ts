import { maskFile } from "../../src/common/secrets.ts";
import { secretForms } from "../../tests/support/secret-forms.ts";
import { packageFiles } from "../packages.ts";
import type { Row } from "./setting.ts";

/** None of these was used to tune the rules. */
const PACKAGES = [
  ["mongodb", "6.10.0", "TypeScript, JavaScript"],
  ["node-gyp", "10.2.0", "Python"],
  ["cordova-android", "13.0.0", "Java, Gradle, XML"],
  ["better-sqlite3", "11.5.0", "C, C++"],
  ["react-native", "0.76.1", "JavaScript, Kotlin, Objective-C, C++, Ruby"],
];
const SEEDS = 100;

function formsRow(): Row {
  const forms = Array.from({ length: SEEDS }, (_, seed) => secretForms(1000 + seed)).flat();
  const missed = forms.filter(([path, text, secret]) => maskFile(path, text).text.includes(secret));
  const note = `${forms.length / SEEDS} forms, each made up ${SEEDS} times`;
  return { name: "Secrets that were not masked", measured: missed.length, unit: "", goal: 0, note };
}

async function packageRow([name, version, languages]: string[]): Promise<Row> {
  let lines = 0;
  let touched = 0;
  for (const [path, text] of Object.entries(await packageFiles(name, version))) {
    lines += text.split("\n").length;
    touched += maskFile(path, text).lines.length;
  }
  const note = `${touched} of ${lines} lines; ${languages}`;
  return { name: `Lines masked in ${name}`, measured: (touched / lines) * 5000, unit: "in 5,000", goal: 1, note };
}

/** Texts that make a careless pattern read the same characters again and again. */
const REPEATED = [
  "token=",
  'password="',
  "key",
  "://a:",
  "eyJaaaaaaaa-",
  "curl ",
  "keys:\n- ",
  "password: a1b2c3d4e5f6g7\n",
];

function growthRow(): Row {
  const cpuTime = (size: number): number => {
    const before = process.cpuUsage();
    for (const piece of REPEATED) maskFile("a.yml", piece.repeat(size / piece.length));
    return process.cpuUsage(before).user;
  };
  cpuTime(50_000);
  const measured = cpuTime(800_000) / cpuTime(200_000);
  return { name: "CPU time for four times the awkward text", measured, unit: "×", goal: 6 };
}

export const maskingRows = async (): Promise<Row[]> => [
  formsRow(),
  ...(await Promise.all(PACKAGES.map(packageRow))),
  growthRow(),
];
