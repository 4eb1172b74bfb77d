# More of values.yaml: the values that the released chart does not know.

settings:
  TAHEET_DATABASE_STATEMENT_SECONDS: 60

history:
  replicas: 1
  resources: {requests: {cpu: 20m}}

social:
  replicas: 1
  resources: {requests: {cpu: 20m}}
  push: {enabled: false}
