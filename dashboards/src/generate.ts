// Writes the dashboards' JSON into the folder that the argument names.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { fleet } from "./fleet.js";
import { jvm } from "./jvm/dashboard.js";

const folder = process.argv[2];
if (folder === undefined) throw new Error("usage: generate FOLDER");
for (const [name, dashboard] of Object.entries({ fleet, jvm })) {
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(dashboard, null, 2) + "\n");
}
