import { z } from "zod";
import { orders, report } from "../support.mjs";

const item = z.object({ name: z.string().min(1).max(40), price: z.number().nonnegative() });
const order = z.object({
  id: z.number().int(),
  customer: z.string().regex(/^Customer/).transform((name) => name.toUpperCase()),
  paid: z.union([z.boolean(), z.literal("partly")]),
  items: z.array(item).max(5).refine((items) => items.length > 0),
  note: z.string().default(""),
});
const inputs = orders(1000).map((input) => (input.id % 50 === 0 ? { ...input, paid: 1 } : input));
let results;
for (let i = 0; i < 120; i++) results = inputs.map((input) => order.safeParse(input));
report(JSON.stringify(results.map(({ data, error }) => data ?? error.issues)));
