import YAML from "yaml";
import { orders, report } from "../support.mjs";

let data = orders(400);
for (let i = 0; i < 4; i++) data = YAML.parse(YAML.stringify(data));
report(JSON.stringify(data));
