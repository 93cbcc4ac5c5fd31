import { Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { createLogGroup } from './log-group.ts';
import type { Settings } from './settings.ts';

const ACCESS_LOG = {
  requestId: '$context.requestId',
  time: '$context.requestTime',
  ip: '$context.identity.sourceIp',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
  latencyMs: '$context.responseLatency',
  error: '$context.integrationErrorMessage',
};

/** Passes every request to the API function, which does its own routing. */
export function createGateway(parent: Construct, handler: IFunction, settings: Settings): HttpApi {
  const scope = new Construct(parent, 'Gateway');
  const api = new HttpApi(scope, 'HttpApi', {
    apiName: 'Winnow',
    defaultIntegration: new HttpLambdaIntegration('Function', handler),
    createDefaultStage: false,
  });
  api.addStage('Stage', {
    stageName: '$default',
    autoDeploy: true,
    throttle: { rateLimit: settings.throttleRate, burstLimit: settings.throttleBurst },
    accessLogSettings: {
      destination: new LogGroupLogDestination(createLogGroup(scope)),
      format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
    },
  });
  Validations.of(api.node.findChild('DefaultRoute')).acknowledge({
    id: 'AwsSolutions-APIG4',
    reason: 'The function checks each key, with its role and repositories, as it does under `winnow serve`.',
  });
  return api;
}
