export interface Batch<Node> {
  nodes: Node[];
  /** When we asked. Of two readings of one record, the later one stands. */
  read_at: Date;
}

export async function everyOne<Node>(pages: AsyncGenerator<Batch<Node>>): Promise<Node[]> {
  const all: Node[] = [];
  for await (const { nodes } of pages) all.push(...nodes);
  return all;
}
