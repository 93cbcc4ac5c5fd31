// Creates the stack's table, bucket, bus and secrets. moto's own CloudFormation skips resources without saying so.

/** @param secrets The value of each secret, by the stack output that names it. */
export async function provision(moto, stack, secrets) {
  for (const table of stack.all('AWS::DynamoDB::Table')) {
    const { id, KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode } = table;
    const schema = { KeySchema, AttributeDefinitions, GlobalSecondaryIndexes, BillingMode };
    await moto.call('dynamodb', 'DynamoDB_20120810.CreateTable', { TableName: stack.attribute(id, 'Ref'), ...schema });
  }
  for (const { id } of stack.all('AWS::S3::Bucket')) await moto.send('s3', 'PUT', `/${stack.attribute(id, 'Ref')}`);
  for (const { id } of stack.all('AWS::Events::EventBus')) {
    await moto.call('events', 'AWSEvents.CreateEventBus', { Name: stack.attribute(id, 'Ref') });
  }
  for (const [output, SecretString] of Object.entries(secrets)) {
    const Name = stack.outputs[output].Value.Ref;
    const { ARN } = await moto.call('secretsmanager', 'secretsmanager.CreateSecret', { Name, SecretString });
    stack.created(Name, ARN);
  }
}
