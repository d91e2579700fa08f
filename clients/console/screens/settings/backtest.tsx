import { Alert, Button, Progress, Select } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { BacktestEvent, BacktestProgress } from '../../../../policy/contracts/backtest.ts';
import { api, ApiError } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useFormat } from '../../lib/format.ts';
import { Section } from '../../ui/page.tsx';
import { Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { BacktestResult } from './backtest-result.tsx';

const PERIODS = [7, 30, 90, 365].map((days) => ({ value: `${days}d`, label: `Last ${days} days` }));

export const BACKTEST_ID = 'backtest';

/** `patch` is the draft. Leaving the screen stops a run. */
export function useBacktest(patch: object | undefined) {
  const [since, setSince] = useDraft('backtest period', '90d');
  const [progress, setProgress] = useState<BacktestProgress>({ done: 0, total: 0 });
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const request = { since, patch: patch ?? {} };
  const trial = useMutation({
    async mutationFn(body: typeof request) {
      running.current = new AbortController();
      setProgress({ done: 0, total: 0 });
      for await (const event of api.lines<BacktestEvent>('/v1/policy/backtest', body, running.current.signal)) {
        if ('report' in event) return event.report;
        setProgress(event.progress);
      }
      throw new ApiError(0, 'The backtest broke off. It changes nothing, so it is safe to run again.');
    },
  });
  return {
    since,
    setSince,
    progress,
    trial,
    outdated: JSON.stringify(trial.variables) !== JSON.stringify(request),
    run: () => trial.mutate(request),
    stop: () => {
      running.current?.abort();
      trial.reset();
    },
  };
}

export function BacktestPanel({ backtest, ready }: { backtest: ReturnType<typeof useBacktest>; ready: boolean }) {
  const { since, setSince, progress, trial, outdated, run, stop } = backtest;
  const format = useFormat();
  return (
    <div id={BACKTEST_ID} style={{ scrollMarginTop: 80 }}>
      <Section
        title="Backtest"
        description="Put past decisions to your draft before you save it. Nothing is changed."
        actions={
          <>
            <Select
              aria-label="Period"
              w={150}
              data={PERIODS}
              value={since}
              allowDeselect={false}
              onChange={(period) => setSince(period ?? since)}
            />
            <Button variant="default" disabled={!ready && !trial.isPending} onClick={trial.isPending ? stop : run}>
              {trial.isPending ? 'Stop' : 'Run backtest'}
            </Button>
          </>
        }
      >
        {trial.isPending && (
          <>
            <Progress aria-label="Backtest progress" value={(100 * progress.done) / Math.max(1, progress.total)} />
            <Quiet>
              {format.number(progress.done)} of {format.number(progress.total)} decisions read
            </Quiet>
          </>
        )}
        <Problem error={trial.error} />
        {trial.data && outdated && (
          <Alert color="yellow" py="xs">
            The draft or the period has changed since this backtest. Run it again.
          </Alert>
        )}
        {trial.data && <BacktestResult report={trial.data} />}
      </Section>
    </div>
  );
}
