import { z } from 'zod';

/** A query or mutation, with the shape that its answer must have. */
export interface GraphqlOperation<Result> {
  name: string;
  text: string;
  result: z.ZodType<Result>;
}

export function operation<Result>(text: string, result: z.ZodType<Result>): GraphqlOperation<Result> {
  const [, name = ''] = /(?:query|mutation) (\w+)/.exec(text) ?? [];
  return { name, text, result };
}

export const gid = (type: string, id: string): string => `gid://shopify/${type}/${id}`;

/** A global id, read as the number at its end. That is the form in which webhooks, searches and the admin give it. */
export const numericId = z
  .string()
  .regex(/\/\d+$/)
  .transform((global) => global.slice(global.lastIndexOf('/') + 1));

export const reference = z.object({ id: numericId });

export const PAGE = 'pageInfo { hasNextPage endCursor }';

export interface Connection<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export const connection = <Node>(node: z.ZodType<Node>): z.ZodType<Connection<Node>> =>
  z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });

/** The later pages of a connection that lies inside one object. */
export const laterPages = <Node>(type: string, field: string, selection: string, node: z.ZodType<Node>) =>
  operation(
    `query More${type}_${field}($id: ID!, $after: String) {
      node(id: $id) { ... on ${type} { page: ${field}(first: 100, after: $after) { nodes { ${selection} } ${PAGE} } } }
    }`,
    z.object({ node: z.object({ page: connection(node) }) }).transform((data) => data.node.page),
  );

/** A top-level list, filtered by a search and sorted by id. */
export const listing = <Node>(field: string, selection: string, node: z.ZodType<Node>) =>
  operation(
    `query List_${field}($query: String, $first: Int!, $reverse: Boolean = false) {
      page: ${field}(first: $first, query: $query, sortKey: ID, reverse: $reverse) { nodes { ${selection} } ${PAGE} }
    }`,
    z.object({ page: connection(node) }).transform(({ page }) => page),
  );

/** One object by its id. Null if it does not exist or may not be seen: Shopify does not say which. */
export const single = <Node>(field: string, selection: string, node: z.ZodType<Node>) =>
  operation(
    `query Get_${field}($id: ID!) { found: ${field}(id: $id) { ${selection} } }`,
    z.object({ found: node.nullable() }).transform(({ found }) => found),
  );

export const ADDRESS = 'address1 address2 city provinceCode zip countryCodeV2';

const optionalText = z.string().nullable();

export const mailingAddress = z.object({
  address1: optionalText,
  address2: optionalText,
  city: optionalText,
  provinceCode: optionalText,
  zip: optionalText,
  countryCodeV2: optionalText,
});
export type MailingAddress = z.infer<typeof mailingAddress>;

export const decimal = z.string().regex(/^-?\d+(\.\d+)?$/);
