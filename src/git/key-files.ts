/** Names of files that exist to hold keys. Masking cannot know every format, so an untracked one is not sent at all. */
const KEY_FILES = [
  /^\.env([._-].*|rc)?$|\.env$|^env\.(local|dev|development|test|staging|prod|production)$|^\.dev\.vars/,
  /^\.?kube[._-]?config([._-](?!(go|py|rs|[jt]s)$).*)?$|[._-]kubeconfig$|^(admin|kubelet)\.conf$/,
  /^[._](npmrc|yarnrc|netrc|pypirc|pgpass|htpasswd|git-credentials|vault[._-](token|pass.*)|dockercfg|s3cfg|boto|my\.cnf|terraformrc|secrets?)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)|[._-](rsa|ed25519)$/,
  /(^|[._-])(credentials?|secrets?|service[._-]?account|adminsdk)([._-].*)?\.(json|ya?ml|toml|ini|properties|csv|conf)$/,
  /^(credentials|secrets?|(auth|token|local\.settings)\.json|rclone\.conf|wp-config\.php|key(store)?\.properties)$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|gpg|tfvars(\.json)?|tfstate)$/,
];
const KEY_FOLDER = /(^|\/)\.(ssh|aws|kube|gnupg|azure|secrets|envs?)\/|(^|\/)\.docker\/config\.json$/;
const COPY_SUFFIX = /(\.(bak|backup|old|orig|save|txt|\d+)|~)$/;

export function mayHoldKeys(path: string): boolean {
  const name = path
    .slice(path.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(COPY_SUFFIX, "");
  return KEY_FOLDER.test(path) || KEY_FILES.some((pattern) => pattern.test(name));
}
