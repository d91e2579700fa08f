import type { PhotoMeasures } from '../../policy/returns/photo-quality.ts';
import type { Row } from '../db/rows.ts';

declare module '../db/rows.ts' {
  interface Holds {
    files: { kind: 'image' | 'pdf' | 'table'; measures: PhotoMeasures };
  }
}

type Optional = 'case_id' | 'measures';
export type FileRow = Omit<Row<'files'>, Optional | 'created_at' | 'uploaded_by'> &
  Partial<Pick<Row<'files'>, Optional>>;
