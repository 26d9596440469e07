package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// addData adds what outlives the stack: the evidence, the records and the signing key.
func (s *stack) addData() {
	day := awscdk.Duration_Days(new(1.0))
	var rules []*awss3.LifecycleRule
	for _, prefix := range []string{deploy.PrefixUpload, deploy.PrefixExport} {
		rules = append(rules, &awss3.LifecycleRule{Prefix: new(prefix + "/"), Expiration: day, NoncurrentVersionExpiration: day})
	}
	s.bucket = awss3.NewBucket(s.Stack, new("Evidence"), &awss3.BucketProps{
		Versioned: new(true), Encryption: awss3.BucketEncryption_S3_MANAGED, EnforceSSL: new(true),
		BlockPublicAccess: awss3.BlockPublicAccess_BLOCK_ALL(), LifecycleRules: &rules,
		RemovalPolicy: s.dataPolicy(), AutoDeleteObjects: new(!s.keepData),
		// Presigned links need no check of origin, and naming the site here would make
		// a dependency cycle with the content policy that names this bucket.
		Cors: &[]*awss3.CorsRule{{
			AllowedOrigins: jsii.Strings("*"), AllowedHeaders: jsii.Strings("*"),
			AllowedMethods: &[]awss3.HttpMethods{awss3.HttpMethods_GET, awss3.HttpMethods_PUT},
		}},
	})
	s.table = awsdynamodb.NewTable(s.Stack, new("Records"), &awsdynamodb.TableProps{
		PartitionKey: &awsdynamodb.Attribute{Name: new(deploy.PartitionKey), Type: awsdynamodb.AttributeType_STRING},
		SortKey:      &awsdynamodb.Attribute{Name: new(deploy.SortKey), Type: awsdynamodb.AttributeType_STRING},
		BillingMode:  awsdynamodb.BillingMode_PAY_PER_REQUEST, RemovalPolicy: s.dataPolicy(),
		PointInTimeRecoverySpecification: &awsdynamodb.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: new(true)},
	})
	s.key = awskms.NewKey(s.Stack, new("SigningKey"), &awskms.KeyProps{
		Description: new("Signs the briefs of " + *s.StackName()),
		KeySpec:     awskms.KeySpec_ECC_NIST_P256, KeyUsage: awskms.KeyUsage_SIGN_VERIFY, RemovalPolicy: s.dataPolicy(),
	})
	s.output("Bucket", *s.bucket.BucketName(), "The evidence")
	s.output("Table", *s.table.TableName(), "The records")
	s.output("Key", *s.key.KeyArn(), "The key that signs briefs")
}
