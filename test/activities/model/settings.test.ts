import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { connect } from '../../../activities/model/anthropic.ts';
import { modelSettings, modelVariables } from '../../../activities/model/settings.ts';

const Variables = z.object(modelVariables);
const settingsOf = (variables) => modelSettings(Variables.parse(variables));

test('blank variables are the same as none, which means offline', () => {
  const blank = Object.fromEntries(Object.keys(modelVariables).map((name) => [name, ' ']));
  expect(settingsOf(blank)).toEqual(settingsOf({}));
  expect(settingsOf({})).toMatchObject({ api_key: undefined, base_url: undefined, timeout_ms: undefined });
});

test('variables set the key, the timeout and the models', () => {
  expect(settingsOf({ ANTHROPIC_API_KEY: 'sk-1\r', MODEL_TIMEOUT: '1.5s', MODEL_TOP_FALLBACK: 'new' })).toMatchObject({
    api_key: 'sk-1',
    timeout_ms: 1500,
    tiers: { top: { model: 'claude-opus-5-6', fallback: 'new' } },
  });
});

test('ANTHROPIC_API_URL comes before ANTHROPIC_BASE_URL', () => {
  const base = { ANTHROPIC_BASE_URL: 'http://base.test' };
  expect(settingsOf(base).base_url).toBe('http://base.test');
  expect(settingsOf({ ...base, ANTHROPIC_API_URL: 'http://api.test' }).base_url).toBe('http://api.test');
});

test("without an address in the settings, the client's is Anthropic's, whatever the environment says", ({
  onTestFinished,
}) => {
  vi.stubEnv('ANTHROPIC_BASE_URL', 'http://base.test');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(connect('sk-1', settingsOf({})).baseURL).toBe('https://api.anthropic.com');
});

test.for([
  ['MODEL_TIMEOUT', '20', 'with its unit'],
  ['MODEL_TIMEOUT', '0s', 'above zero'],
  ['MODEL_TIMEOUT', '2m', 'at most 60s'],
  ['ANTHROPIC_API_URL', 'localhost:8080', 'http or https'],
  ['ANTHROPIC_API_KEY', '"sk-1"', 'without spaces or quotes'],
])('%s=%s is refused with its cause', ([name, value, cause]) => {
  expect(Variables.safeParse({ [name]: value }).error?.issues).toMatchObject([
    { path: [name], message: expect.stringContaining(cause) },
  ]);
});
