// Fails if an import runs against the layout in docs/how-it-works/architecture.md, or if two folders import each other.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseSync } from 'oxc-parser';

interface Import {
  file: string;
  /** A path from the project's root, or a package's name. */
  target: string;
  only_types: boolean;
}

const LAYERS = ['policy', 'workflows', 'activities', 'workers', 'clients'];
const HOLDS_ZOD = /^zod$|^policy\/contracts\/|\/contracts\.ts$/;

/** Each is tested on "file -> target". `but_types` lets an import of types alone pass. */
const RULES: { refuses: RegExp; because: string; but_types?: true }[] = [
  { refuses: /^policy\/.* -> (workflows|activities|workers|clients)\//, because: 'policy imports no other layer' },
  { refuses: /^policy\/.* -> (node:|knex$|pg$|@temporalio\/)/, because: 'policy does no I/O' },
  { refuses: /^workflows\/.* -> (workers|clients)\//, because: 'workflows import only policy and activity types' },
  { refuses: /^workflows\/.* -> activities\//, because: 'workflows import only types of activities', but_types: true },
  { refuses: /^activities\/.* -> (workflows|workers|clients)\//, because: 'activities import only policy' },
  { refuses: /^activities\/kinds\/.* -> activities\/services\//, because: 'a kind knows no service' },
  { refuses: /^activities\/core\/.* -> activities\/(kinds|services)\//, because: 'core knows no kind or service' },
  {
    refuses: /^activities\/(connectors|model|files|db)\/.* -> activities\/(core|kinds|services)\//,
    because: 'other systems know no case',
  },
  {
    refuses: /^activities\/kinds\/([^/]+)\/.* -> activities\/kinds\/(?!\1\/)[^/]+\/(?!commands\.ts$)/,
    because: 'a kind reaches another only through its commands.ts',
  },
  { refuses: /^workers\/.* -> clients\//, because: 'workers import no client' },
  {
    refuses: /^clients\/.* -> activities\/(core\/steps\/|kinds\/[^/]+\/(?!(commands|queries)\.ts$))/,
    because: "clients call a kind's commands and queries, and no step",
  },
  { refuses: /^clients\/.* -> workflows\/(?!signals\.ts$)/, because: "clients know only the workflows' signals" },
  { refuses: /^clients\/(?!cli\/).* -> workers\//, because: 'only the CLI starts workers' },
  {
    refuses: /^clients\/console\/.* -> (activities\/|workflows\/|clients\/(?!console\/|sdk\/)|node:)/,
    because: 'the console uses only the HTTP API and policy',
  },
];

function importsOf(file: string): Import[] {
  const source = readFileSync(file, 'utf8');
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  const named = (name: string, only_types: boolean) => ({
    file,
    target: name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
    only_types,
  });
  return [
    ...staticImports.map(({ moduleRequest, start }) =>
      named(moduleRequest.value, source.startsWith('import type', start)),
    ),
    ...staticExports
      .flatMap(({ entries }) => entries)
      .flatMap(({ moduleRequest, isType }) => (moduleRequest ? [named(moduleRequest.value, isType)] : [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => named(source.slice(start + 1, end - 1), false)),
  ];
}

function wrongWay({ file, target, only_types }: Import): string | undefined {
  // It would double each workflow's CPU, and the size of the customer's page.
  if (/^(workflows|clients\/console)\//.test(file) && HOLDS_ZOD.test(target) && !only_types)
    return 'zod stays out of the workflow bundle and the browser';
  return RULES.find(({ refuses, but_types }) => refuses.test(`${file} -> ${target}`) && !(but_types && only_types))
    ?.because;
}

/** The two neighbours that an import joins: `a/b/c.ts` and `a/d/e.ts` give `a/b` and `a/d`. */
function neighbours({ file, target }: Import): [string, string] {
  const [from, to] = [file.split('/'), target.split('/')];
  const depth = from.findIndex((part, index) => part !== to[index]) + 1;
  return [from.slice(0, depth).join('/'), to.slice(0, depth).join('/')];
}

/** Policy is left out: its one document is made of each kind's settings, and each kind reads that document. */
function inFolderCycles(imports: Import[]): Import[] {
  const own = imports.filter(({ file, target }) => /\.tsx?$/.test(target) && !file.startsWith('policy/'));
  const edges = new Map<string, Set<string>>();
  for (const [from, to] of own.map(neighbours)) edges.set(from, (edges.get(from) ?? new Set()).add(to));
  const reachedFrom = (start: string) => {
    const reached = new Set([start]);
    for (const node of reached) for (const next of edges.get(node) ?? []) reached.add(next);
    return reached;
  };
  return own.filter((edge) => {
    const [from, to] = neighbours(edge);
    return !/\.tsx?$/.test(to) && reachedFrom(to).has(from);
  });
}

const imports = LAYERS.flatMap((layer) =>
  readdirSync(layer, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.tsx?$/.test(path) && !path.endsWith('.config.ts'))
    .flatMap((path) => importsOf(`${layer}/${path.replaceAll('\\', '/')}`)),
);
const faults = [
  ...imports.flatMap((edge) => (wrongWay(edge) ? [{ ...edge, because: wrongWay(edge) }] : [])),
  ...inFolderCycles(imports.filter((edge) => !wrongWay(edge))).map((edge) => ({
    ...edge,
    because: `${neighbours(edge).join(' and ')} import each other`,
  })),
];
for (const { file, target, because } of faults) console.log(`${file} imports ${target}, but ${because}`);
process.exitCode = faults.length > 0 ? 1 : 0;
