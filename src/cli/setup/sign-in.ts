import type { ClaudeProvider } from "../../model/settings.ts";

/** How a workflow reaches one cloud with no stored key. Each value is the name of a repository variable. */
export type SignIn = {
  uses: string;
  inputs: Record<string, string>;
  /** Council's own step needs these, under the same names. */
  env: string[];
  /** What the cloud's administrator has to set up. */
  trust: string;
};

export const SIGN_INS: Record<Exclude<ClaudeProvider, "anthropic">, SignIn> = {
  bedrock: {
    uses: "aws-actions/configure-aws-credentials@v5",
    inputs: { "role-to-assume": "AWS_ROLE_ARN", "aws-region": "AWS_REGION" },
    env: ["AWS_REGION"],
    trust: "In AWS, make a role that trusts this repository through OIDC and may invoke Claude on Bedrock.",
  },
  vertex: {
    uses: "google-github-actions/auth@v3",
    inputs: { workload_identity_provider: "GCP_WORKLOAD_IDENTITY_PROVIDER", service_account: "GCP_SERVICE_ACCOUNT" },
    env: ["CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID"],
    trust: "In Google Cloud, let this repository act as a service account that may use Claude on Vertex.",
  },
  foundry: {
    uses: "azure/login@v2",
    inputs: {
      "client-id": "AZURE_CLIENT_ID",
      "tenant-id": "AZURE_TENANT_ID",
      "subscription-id": "AZURE_SUBSCRIPTION_ID",
    },
    env: ["ANTHROPIC_FOUNDRY_RESOURCE"],
    trust: "In Entra, give an application a federated credential for this repository, and access to Foundry.",
  },
};
