import { z } from 'zod';

/**
 * A copy of `schema` that refuses an unknown field at any depth. The contracts themselves stay lenient, because they
 * also read stored records and shape replies.
 */
export function strictly<Schema extends z.core.$ZodType>(schema: Schema): Schema {
  const { def } = (schema as z.core.$ZodType as z.core.$ZodTypes)._zod;
  const parts = strictParts(def);
  if (!parts) return schema;
  const copy = z.clone(schema, z.util.mergeDefs(def, parts) as Schema['_zod']['def']);
  const meta = z.globalRegistry.get(schema);
  if (meta) z.globalRegistry.add(copy, meta);
  return copy;
}

function strictParts(def: z.core.$ZodTypes['_zod']['def']): object | undefined {
  if (def.type === 'object') {
    const fields = Object.entries(def.shape).map(([name, field]) => [name, strictly(field)] as const);
    return { shape: Object.fromEntries(fields), catchall: def.catchall ?? z.never() };
  }
  if (def.type === 'array') return { element: strictly(def.element) };
  if (def.type === 'record') return { valueType: strictly(def.valueType) };
  if (def.type === 'union') return { options: def.options.map(strictly) };
  if (def.type === 'pipe') return { in: strictly(def.in) };
  return 'innerType' in def ? { innerType: strictly(def.innerType) } : undefined;
}

/** `input`, which also takes the other fields of `wider` and drops them. `why` tells the caller so. */
export function ignoring<Input extends z.ZodObject>(input: Input, wider: z.ZodObject, why: string) {
  const names = Object.keys(wider.shape).filter((name) => !(name in input.shape));
  const ignored = Object.fromEntries(names.map((name) => [name, z.unknown().optional().describe(`Ignored: ${why}`)]));
  return (input as z.ZodObject)
    .safeExtend(ignored)
    .transform(
      (given) => Object.fromEntries(Object.entries(given).filter(([name]) => name in input.shape)) as z.output<Input>,
    );
}
