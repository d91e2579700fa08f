import { z } from 'zod';
import { completeTask, taskQueue } from '../../../activities/services/cases/tasks.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { taskCompletion, taskFilter, taskView } from '../../../policy/contracts/tasks.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Tasks'];

export function taskRoutes(api: Api, services: HttpServices): void {
  api.get(
    '/v1/tasks',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'What there is to do for your role and locations, oldest first',
        querystring: taskFilter,
        response: { 200: pageOf(taskView) },
      },
    },
    ({ staff, query }) => taskQueue(services, staff, query),
  );

  api.post(
    '/v1/tasks/:id/done',
    {
      config: { permission: 'send_events' },
      schema: {
        tags,
        summary: 'Take a task off the list, with or without an answer to the customer',
        params: idParams,
        body: taskCompletion,
        response: { 200: z.object({ case_id: z.string() }) },
      },
    },
    async ({ staff, params, body }) => ({ case_id: await completeTask(services, staff, params.id, body) }),
  );
}
