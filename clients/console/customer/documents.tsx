import { useMutation } from '@tanstack/react-query';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { Trouble, useReader } from './frame.tsx';
import { saveDocument } from './link.ts';

export function Documents({ token, aCase: { documents, reference } }: { token: string; aCase: CustomerCase }) {
  const { words, format } = useReader();
  const save = useMutation({
    mutationFn: ({ id, kind }: CustomerCase['documents'][number]) =>
      saveDocument(token, id, `${kind === 'credit_note' ? id : `${kind}-${reference}`}.pdf`),
  });
  return (
    <>
      {documents.map((file) => (
        <button key={file.id} className="secondary" disabled={save.isPending} onClick={() => save.mutate(file)}>
          {words.documents[file.kind]}
          {file.kind === 'credit_note' && <small>{file.id}</small>}
          {file.drop_off_by && <small>{words.drop_off_by(format.date(file.drop_off_by))}</small>}
        </button>
      ))}
      <Trouble error={save.error} />
    </>
  );
}
