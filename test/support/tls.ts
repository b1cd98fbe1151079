import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Two files. It signs itself, so `cert` is its own CA. */
export interface Certificate {
  key: string;
  cert: string;
}

/** `name` is what it is good for, such as `DNS:localhost` or `IP:127.0.0.1`. */
export function makeCertificate(folder: string, name: string): Certificate {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -addext subjectAltName=${name}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { key, cert };
}

/** Redis's settings for TLS and nothing else, between its nodes too. */
export function tlsSettings(port: number, { key, cert }: Certificate): string[] {
  return [
    ...["--port", "0", "--tls-port", String(port), "--tls-auth-clients", "no"],
    ...["--tls-key-file", key, "--tls-cert-file", cert, "--tls-ca-cert-file", cert],
    ...["--tls-cluster", "yes", "--tls-replication", "yes"],
  ];
}
