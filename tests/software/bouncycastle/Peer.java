// Runs BouncyCastle through its Java provider. Each line of input is a request and each line of
// output its answer: words, of which all but the first two of a request are hex.

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.security.*;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.KeyGenerator;
import org.bouncycastle.jcajce.SecretKeyWithEncapsulation;
import org.bouncycastle.jcajce.spec.CMCEParameterSpec;
import org.bouncycastle.jcajce.spec.KEMExtractSpec;
import org.bouncycastle.jcajce.spec.KEMGenerateSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;
import org.bouncycastle.pqc.jcajce.spec.MayoParameterSpec;

record Peer(String algorithm, Provider provider) {
    static final Peer MAYO = new Peer("Mayo", new BouncyCastlePQCProvider());
    static final Peer MCELIECE = new Peer("CMCE", new BouncyCastleProvider());

    public static void main(String[] arguments) throws Exception {
        var hex = HexFormat.of();
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split(" ");
            byte[][] in = Arrays.stream(words).skip(2).map(hex::parseHex).toArray(byte[][]::new);
            var answer = new StringBuilder("ok");
            try {
                Peer peer = words[1].startsWith("mayo") ? MAYO : MCELIECE;
                for (byte[] out : peer.run(words[0], words[1], in)) {
                    answer.append(' ').append(hex.formatHex(out));
                }
            } catch (GeneralSecurityException | RuntimeException error) {
                answer = new StringBuilder("refused " + error);
            }
            System.out.println(answer);
        }
    }

    byte[][] run(String operation, String scheme, byte[][] in) throws GeneralSecurityException {
        return switch (operation) {
            case "keygen" -> generate(scheme);
            case "rewrite" -> new byte[][] {
                privateKey(in[0]).getEncoded(), publicKey(in[1]).getEncoded()
            };
            case "sign" -> sign(privateKey(in[0]), in[1]);
            case "verify" -> verify(publicKey(in[0]), in[1], in[2]);
            case "encap" -> encapsulate(publicKey(in[0]));
            case "decap" -> decapsulate(privateKey(in[0]), in[1]);
            default -> throw new IllegalArgumentException(operation);
        };
    }

    PrivateKey privateKey(byte[] der) throws GeneralSecurityException {
        return KeyFactory.getInstance(algorithm, provider).generatePrivate(new PKCS8EncodedKeySpec(der));
    }

    PublicKey publicKey(byte[] der) throws GeneralSecurityException {
        return KeyFactory.getInstance(algorithm, provider).generatePublic(new X509EncodedKeySpec(der));
    }

    byte[][] generate(String scheme) throws GeneralSecurityException {
        var generator = KeyPairGenerator.getInstance(algorithm, provider);
        generator.initialize(
            this == MAYO
                ? MayoParameterSpec.fromName("MAYO_" + scheme.charAt(4))
                : CMCEParameterSpec.fromName(scheme));
        KeyPair pair = generator.generateKeyPair();
        return new byte[][] {pair.getPrivate().getEncoded(), pair.getPublic().getEncoded()};
    }

    byte[][] sign(PrivateKey key, byte[] message) throws GeneralSecurityException {
        var signer = Signature.getInstance(algorithm, provider);
        signer.initSign(key);
        signer.update(message);
        return new byte[][] {signer.sign()};
    }

    byte[][] verify(PublicKey key, byte[] signature, byte[] message) throws GeneralSecurityException {
        var verifier = Signature.getInstance(algorithm, provider);
        verifier.initVerify(key);
        verifier.update(message);
        return new byte[][] {{(byte) (verifier.verify(signature) ? 1 : 0)}};
    }

    byte[][] encapsulate(PublicKey key) throws GeneralSecurityException {
        var generator = KeyGenerator.getInstance(algorithm, provider);
        generator.init(new KEMGenerateSpec.Builder(key, "AES", 256).withNoKdf().build());
        var secret = (SecretKeyWithEncapsulation) generator.generateKey();
        return new byte[][] {secret.getEncoded(), secret.getEncapsulation()};
    }

    byte[][] decapsulate(PrivateKey key, byte[] ciphertext) throws GeneralSecurityException {
        var generator = KeyGenerator.getInstance(algorithm, provider);
        generator.init(new KEMExtractSpec.Builder(key, ciphertext, "AES", 256).withNoKdf().build());
        return new byte[][] {generator.generateKey().getEncoded()};
    }
}
