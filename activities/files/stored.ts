import type { PhotoMeasures } from '../../policy/returns/photo-quality.ts';

export interface FileRow {
  tenant_id: string;
  id: string;
  /** Set on documents that a case produced. */
  case_id?: string | null;
  name: string;
  kind: 'image' | 'pdf' | 'table';
  content_type: string;
  measures?: PhotoMeasures | null;
  bytes: Buffer;
}
