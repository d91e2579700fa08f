/** One line of `makegood doctor`. */
export interface Finding {
  status: 'ok' | 'warning' | 'fault';
  says: string;
  fix?: string;
}

/** By the name of what was checked. */
export type Findings = Record<string, Finding[] | undefined>;
