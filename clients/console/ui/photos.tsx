import {
  ActionIcon,
  Alert,
  Avatar,
  Box,
  Button,
  FileButton,
  Group,
  Image,
  Modal,
  Stack,
  Text,
  UnstyledButton,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Camera, ImageOff, X } from 'lucide-react';
import { useRef, useState } from 'react';
import { countOf } from '../../../policy/words.ts';
import type { PhotoCheck } from '../../../policy/contracts/till.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { useAction } from '../lib/action.ts';
import { api, fileUrl, uploadFile } from '../lib/api.ts';
import { words } from '../lib/words.ts';
import { Problem } from './states.tsx';

const ADVICE: Record<string, string> = {
  blurred: 'is blurred. Hold still, and tap to focus.',
  too_dark: 'is too dark. Move into the light.',
  too_bright: 'is too bright. Turn away from the light.',
  too_small: 'is too small. Use the camera itself.',
  duplicate: 'repeats an earlier one. Take another angle.',
};

export const retakeAdvice = ({ position, problem }: PhotoCheck['retakes'][number]): string =>
  `Photo ${position} ${ADVICE[problem] ?? words(problem)}`;

const Thumbnail = ({ id, position }: { id: string; position: number }) => (
  <Avatar src={fileUrl(id)} alt={`Photo ${position}`} size={96} radius="md">
    <ImageOff size={20} />
  </Avatar>
);

export function Photos({ ids }: { ids: string[] }) {
  const [open, setOpen] = useState<string | null>(null);
  return (
    <Group gap="xs">
      {ids.map((id, index) => (
        <UnstyledButton key={id} aria-label={`Enlarge photo ${index + 1}`} onClick={() => setOpen(id)}>
          <Thumbnail id={id} position={index + 1} />
        </UnstyledButton>
      ))}
      <Modal opened={open !== null} onClose={() => setOpen(null)} title="Photo" size="xl">
        {open && <Image src={fileUrl(open)} alt="The photo, enlarged" mah="75dvh" fit="contain" />}
      </Modal>
    </Group>
  );
}

interface PickerProps {
  ids: string[];
  onChange: (change: (ids: string[]) => string[]) => void;
  /** Photos that the case already has. New ones are judged together with them. */
  earlier?: string[];
  /** Say how many more a defect needs. */
  for_defect?: boolean;
  /** White paper would fail the checks that are meant for goods. */
  of_receipt?: boolean;
  /** They are for the record, and nothing depends on their quality. */
  unchecked?: boolean;
  /** Borderline photos that staff have found sharp enough. */
  kept?: { ids: string[]; add: (id: string) => void };
}

/** Opens the device's camera, uploads at once, and says which photos to take again. */
export function PhotoPicker({ ids, onChange, earlier = [], for_defect, of_receipt, unchecked, kept }: PickerProps) {
  const reset = useRef<() => void>(null);
  const upload = useAction(
    'photos',
    async (files: File[]) => {
      reset.current?.();
      for (const file of files) {
        const id = await uploadFile(file);
        onChange((now) => [...new Set([...now, id])].slice(0, LIMITS.files_per_request));
      }
    },
    { inline: true },
  );
  const photo_file_ids = [...earlier, ...ids].slice(-LIMITS.files_per_request);
  const check = useQuery({
    queryKey: ['photo check', photo_file_ids, kept?.ids],
    queryFn: () => api.post<PhotoCheck>('/v1/photo-checks', { photo_file_ids, kept_photo_ids: kept?.ids }),
    enabled: !of_receipt && !unchecked,
  });
  const retakes = (check.data?.retakes ?? []).flatMap((retake) =>
    ids.includes(retake.file_id) ? [{ ...retake, position: ids.indexOf(retake.file_id) + 1 }] : [],
  );
  const remove = (id: string) => onChange((now) => now.filter((other) => other !== id));
  return (
    <Stack gap="sm">
      <Group gap="sm">
        {ids.map((id, index) => (
          <Box key={id} pos="relative">
            <Thumbnail id={id} position={index + 1} />
            <ActionIcon
              variant="default"
              radius="xl"
              pos="absolute"
              top={4}
              right={4}
              aria-label={`Remove photo ${index + 1}`}
              onClick={() => remove(id)}
            >
              <X size={14} />
            </ActionIcon>
          </Box>
        ))}
        <FileButton
          multiple
          accept="image/*"
          capture="environment"
          resetRef={reset}
          onChange={(files) => upload.run(files)}
        >
          {(props) => (
            <Button
              {...props}
              variant="default"
              leftSection={<Camera size={18} />}
              loading={upload.pending}
              disabled={ids.length >= LIMITS.files_per_request}
            >
              {of_receipt ? 'Photograph the receipt' : 'Take a photo'}
            </Button>
          )}
        </FileButton>
        {for_defect && check.data && (
          <Text size="sm" c={check.data.missing > 0 ? 'dimmed' : 'green'} role="status">
            {check.data.missing > 0
              ? `${countOf(check.data.missing, 'more usable photo')} needed`
              : 'Enough usable photos'}
          </Text>
        )}
      </Group>
      {retakes.map((retake) => (
        <Alert key={retake.file_id} color="yellow" py="xs">
          <Group justify="space-between" gap="xs">
            {retakeAdvice(retake)}
            {retake.borderline && kept && (
              <Button size="compact-sm" variant="subtle" onClick={() => kept.add(retake.file_id)}>
                It is sharp enough
              </Button>
            )}
            <FileButton
              accept="image/*"
              capture="environment"
              onChange={(file) => {
                if (!file) return;
                remove(retake.file_id);
                upload.run([file]);
              }}
            >
              {(props) => (
                <Button {...props} size="compact-sm" variant="default" disabled={upload.pending}>
                  Retake photo {retake.position}
                </Button>
              )}
            </FileButton>
          </Group>
        </Alert>
      ))}
      <Problem
        error={upload.error}
        retry={upload.error?.uncertain ? () => upload.run(upload.input ?? []) : undefined}
      />
      <Problem error={check.error} retry={check.refetch} />
    </Stack>
  );
}
