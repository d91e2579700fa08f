/** One line of `makegood doctor`. */
export interface Finding {
  status: 'ok' | 'warning' | 'fault';
  says: string;
  fix?: string;
}
