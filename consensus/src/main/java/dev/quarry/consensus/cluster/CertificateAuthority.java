package dev.quarry.consensus.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import dev.quarry.common.DurableFiles;
import dev.quarry.consensus.raft.MemberConfig;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A cluster's own authority, which signs the certificates by which its masters know each other. */
public final class CertificateAuthority {
  private static final X500Name NAME = new X500Name("CN=Quarry cluster authority");
  private static final Duration LIFETIME = Duration.ofDays(3650);

  /** Certificates are dated back by this much, for machines whose clocks are behind. */
  private static final Duration CLOCK_SKEW = Duration.ofDays(1);

  private CertificateAuthority() {}

  /**
   * Writes a key and a certificate for a node, creating the authority if it does not exist yet.
   * Each certificate is written after its key, so a certificate that exists is usable.
   */
  public static void issue(
      MemberConfig.Certificates files, Path authorityKey, String node, String host)
      throws IOException {
    try {
      if (!Files.exists(files.authority())) {
        KeyPair keys = newKeys(authorityKey);
        X509v3CertificateBuilder own =
            draft(NAME, keys)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        writePem(files.authority(), sign(own, keys.getPrivate()));
      }
      int kind = InetAddresses.isInetAddress(host) ? GeneralName.iPAddress : GeneralName.dNSName;
      X509v3CertificateBuilder certificate =
          draft(new X500Name("CN=" + node), newKeys(files.key()))
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(new GeneralName(kind, host)));
      writePem(files.certificate(), sign(certificate, readKey(authorityKey)));
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IOException("cannot make a certificate for " + node + ": " + e.getMessage(), e);
    }
  }

  private static KeyPair newKeys(Path keyFile) throws GeneralSecurityException, IOException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    KeyPair keys = generator.generateKeyPair();
    writePem(keyFile, new JcaPKCS8Generator(keys.getPrivate(), null));
    return keys;
  }

  private static X509v3CertificateBuilder draft(X500Name subject, KeyPair keys) {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
        NAME,
        new BigInteger(127, new SecureRandom()),
        Date.from(now.minus(CLOCK_SKEW)),
        Date.from(now.plus(LIFETIME)),
        subject,
        keys.getPublic());
  }

  private static X509CertificateHolder sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws OperatorCreationException {
    return draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key));
  }

  private static PrivateKey readKey(Path file) throws IOException, GeneralSecurityException {
    try (PEMParser pem = new PEMParser(Files.newBufferedReader(file))) {
      if (!(pem.readObject() instanceof PrivateKeyInfo key)) {
        throw new IOException(file + " holds no private key");
      }
      return KeyFactory.getInstance("EC")
          .generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
    }
  }

  private static void writePem(Path file, Object content) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter pem = new JcaPEMWriter(text)) {
      pem.writeObject(content);
    }
    DurableFiles.write(file, text.toString().getBytes(UTF_8));
  }
}
