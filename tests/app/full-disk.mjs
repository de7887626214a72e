// Loaded into the App before it starts. While the file that DISK_FLAG names says "low", the disk reports little room.
// While it says "full", it reports plenty and refuses every write to a file, as it does when a quota is reached.
import fs from "node:fs";

const { statfsSync, writeSync } = fs;
const state = () => fs.readFileSync(process.env.DISK_FLAG, "utf8");

fs.statfsSync = (path) => ({ ...statfsSync(path), ...(state() === "low" && { bavail: 10 }) });
fs.writeSync = (descriptor, ...rest) => {
  if (fs.fstatSync(descriptor).isFile() && state() === "full")
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  return writeSync(descriptor, ...rest);
};
