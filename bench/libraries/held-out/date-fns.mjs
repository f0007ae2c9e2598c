import { addBusinessDays } from "date-fns/addBusinessDays";
import { format } from "date-fns/format";
import { formatDistance } from "date-fns/formatDistance";
import { parse } from "date-fns/parse";
import { report } from "../support.mjs";

const PATTERN = "EEEE, d MMMM yyyy 'at' HH:mm";
const start = new Date(2020, 0, 1, 9, 30);
const lines = [];
for (let i = 0; i < 15000; i++) {
  const written = format(addBusinessDays(start, i % 3000), PATTERN);
  lines.push(`${written}, ${formatDistance(parse(written, PATTERN, start), start)}`);
}
report(lines.join("\n"));
