import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { PhotoCheck } from '../../../../policy/contracts/till.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { Trouble, useReader } from '../frame.tsx';
import { clientFor, uploadPhoto } from '../link.ts';
import { AddPhotos } from '../photos.tsx';
import { VISIT } from './visit.ts';

interface Props {
  token: string;
  ids: string[];
  onChange: (update: (ids: string[]) => string[]) => void;
}

/** Says which photo to take again while the goods are still at hand. */
export function DefectPhotos({ token, ids, onChange }: Props) {
  const { words } = useReader();
  const [previews, setPreviews] = useState<Record<string, string>>({});
  const add = useMutation({
    async mutationFn(photos: File[]) {
      for (const photo of photos) {
        const id = await uploadPhoto(token, photo, VISIT);
        setPreviews((now) => ({ ...now, [id]: URL.createObjectURL(photo) }));
        onChange((now) => [...new Set([...now, id])]);
      }
    },
  });
  const { data: check } = useQuery({
    queryKey: [VISIT, token, ids],
    queryFn: () => clientFor(token).post<PhotoCheck>(`${VISIT}/photo-checks`, { photo_file_ids: ids }),
  });
  return (
    <>
      <p role="status">
        {check && (check.missing > 0 ? words.portal.photos_missing(check.missing) : words.portal.photos_enough)}
      </p>
      <ul className="shots">
        {ids.map((id, index) => {
          const problem = check?.retakes.find(({ file_id }) => file_id === id)?.problem;
          return (
            <li key={id} className={problem && 'retake'}>
              {previews[id] ? <img src={previews[id]} alt={words.photo(index + 1)} /> : <p>{words.photo(index + 1)}</p>}
              {problem && <p>{words.retake[problem] ?? words.retake_other}</p>}
              <button
                type="button"
                className="plain"
                onClick={() => onChange((now) => now.filter((other) => other !== id))}
              >
                {words.remove}
              </button>
            </li>
          );
        })}
      </ul>
      <Trouble error={add.error} refused={words.not_a_photo} />
      <AddPhotos busy={add.isPending} room={LIMITS.files_per_request - ids.length} onAdd={add.mutate} />
    </>
  );
}
