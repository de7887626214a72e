import { cpus } from "node:os";
import { printTable } from "../stage.ts";
import { appRows } from "./app.ts";
import { prsRows, pushRows } from "./growth.ts";
import { largeRows } from "./large.ts";
import { maskingRows } from "./masking.ts";
import { memoryRows } from "./memory.ts";
import { modeRows } from "./modes.ts";
import { providerRows } from "./providers.ts";
import { searchRows } from "./search.ts";
import { scaleRows, speedRows } from "./speed.ts";

const GROUPS = {
  speed: speedRows,
  scale: scaleRows,
  search: searchRows,
  large: largeRows,
  push: pushRows,
  modes: modeRows,
  prs: prsRows,
  providers: providerRows,
  masking: maskingRows,
  memory: memoryRows,
  app: appRows,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
if (wanted.some((name) => !Object.hasOwn(GROUPS, name))) {
  console.error(`Usage: npm run bench -- [${Object.keys(GROUPS).join("] [")}]`);
  process.exit(1);
}

const shown = (number, unit) =>
  number === undefined ? "" : `${Number(number.toFixed(number < 20 ? 2 : 0))} ${unit}`.trim();
const missed = ({ measured, goal }) => goal !== undefined && !(measured <= goal);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of wanted) {
  const rows = await GROUPS[name]();
  console.log();
  printTable([
    [name, "Measured", "At most", "", ""],
    ...rows.map((row) => [
      row.name,
      shown(row.measured, row.unit),
      shown(row.goal, row.unit),
      missed(row) ? "MISSED" : "",
      row.note,
    ]),
  ]);
  if (rows.some(missed)) process.exitCode = 1;
}
