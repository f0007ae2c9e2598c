import { buildSchema, graphqlSync } from "graphql";
import { orders, report } from "../support.mjs";

const schema = buildSchema(`
  type Item { name: String!, price: Float! }
  type Order { id: ID!, customer: String!, paid: Boolean!, items: [Item!]! }
  type Query { orders(first: Int!): [Order!]! }`);
const source = `
  query Page($first: Int!, $detailed: Boolean!) { orders(first: $first) { id buyer: customer ...Details } }
  fragment Details on Order { paid items @include(if: $detailed) { name price } }`;
const all = orders(200);
const rootValue = { orders: ({ first }) => all.slice(0, first) };
let response;
for (let i = 0; i < 300; i++) {
  response = graphqlSync({ schema, source, rootValue, variableValues: { first: 1 + (i % 200), detailed: i % 4 > 0 } });
}
if (response.errors) throw response.errors[0];
report(JSON.stringify(response));
