import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { useAction } from '../lib/action.ts';
import { Trouble, useReader } from './frame.tsx';
import { sendEvent, uploadPhoto } from './link.ts';

interface Shot {
  id: string;
  preview: string;
}

interface Props {
  token: string;
  reference: string;
  request: NonNullable<CustomerCase['photos']>;
}

/** A camera takes one photo at a time, so they are gathered here and judged as a set. */
export function Photos({ token, reference, request: { needs, retakes, deadline } }: Props) {
  const { words, format } = useReader();
  const [unsent, setUnsent] = useState<Shot[]>([]);
  const [sent, setSent] = useState<Shot[]>([]);
  const add = useMutation({
    async mutationFn(photos: File[]) {
      for (const photo of photos) {
        const shot = { id: await uploadPhoto(token, photo), preview: URL.createObjectURL(photo) };
        setUnsent((shots) => [...shots.filter(({ id }) => id !== shot.id), shot]);
      }
    },
  });
  const send = useAction(
    `photos ${reference}`,
    (shots: Shot[], event_id) =>
      sendEvent(token, { event_id, type: 'photos', photo_file_ids: shots.map(({ id }) => id) }),
    {
      inline: true,
      onDone(_case, shots) {
        setSent(shots);
        setUnsent([]);
      },
    },
  );
  const busy = add.isPending || send.pending;
  const room = LIMITS.files_per_request - unsent.length;

  return (
    <section className="card" aria-labelledby="photos">
      <h2 id="photos">{words.photos}</h2>
      <div aria-live="polite">
        <p>{words.still_needed(needs)}</p>
        <p className="quiet">{words.send_by(format.date(deadline))}</p>
      </div>
      <ul className="shots">
        {retakes.map(({ file_id, problem }, index) => {
          const preview = sent.find(({ id }) => id === file_id)?.preview;
          return (
            preview && (
              <li key={`retake ${index}`} className="retake">
                <img src={preview} alt="" />
                {words.retake[problem] ?? words.retake_other}
              </li>
            )
          );
        })}
        {unsent.map((shot, index) => (
          <li key={shot.id}>
            <img src={shot.preview} alt={words.photo(index + 1)} />
            <button className="plain" disabled={busy} onClick={() => setUnsent(unsent.filter((kept) => kept !== shot))}>
              {words.remove}
            </button>
          </li>
        ))}
      </ul>
      <Trouble error={add.error ?? send.error} refused={words.not_a_photo} />
      <AddPhotos busy={busy} room={room} onAdd={add.mutate} />
      {unsent.length > 0 && (
        <button disabled={busy} onClick={() => send.run(unsent)}>
          {send.pending ? words.sending : words.send_photos}
        </button>
      )}
    </section>
  );
}

export function AddPhotos({ busy, room, onAdd }: { busy: boolean; room: number; onAdd: (photos: File[]) => void }) {
  const { words } = useReader();
  return (
    <label className="button secondary">
      {busy ? words.sending : words.add_photos}
      <input
        type="file"
        accept="image/*"
        multiple
        disabled={busy || room === 0}
        onChange={({ target }) => {
          onAdd([...(target.files ?? [])].slice(0, room));
          target.value = '';
        }}
      />
    </label>
  );
}
