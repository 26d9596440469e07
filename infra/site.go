package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	cloudfront "github.com/aws/aws-cdk-go/awscdk/v2/awscloudfront"
	origins "github.com/aws/aws-cdk-go/awscdk/v2/awscloudfrontorigins"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	deployment "github.com/aws/aws-cdk-go/awscdk/v2/awss3deployment"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// contentPolicy is the one that rehearsal serve sends, and lets the page follow links to the bucket.
const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; connect-src 'self' https://"

// router sends the page's own routes to its index. Error pages would do that
// too, but they would also replace the API's 403s and 404s.
const router = `var files = %s;
function handler(event) {
  var request = event.request;
  if (request.uri.indexOf('/assets/') !== 0 && files.indexOf(request.uri) < 0) request.uri = '/index.html';
  return request;
}`

// forwardHost passes the site's name to the API, which is called under another, for the links that MCP gives.
const forwardHost = `function handler(event) {
  event.request.headers['x-rehearsal-host'] = {value: event.request.headers.host.value};
  return event.request;
}`

func (s *stack) addSite(api awsapigatewayv2.HttpApi, page string) (string, error) {
	files, err := plainFiles(page)
	if err != nil {
		return "", fmt.Errorf("read the built page in %s: %w", page, err)
	}
	bucket := awss3.NewBucket(s.Stack, new("Page"), &awss3.BucketProps{
		Encryption: awss3.BucketEncryption_S3_MANAGED, EnforceSSL: new(true), BlockPublicAccess: awss3.BlockPublicAccess_BLOCK_ALL(),
		RemovalPolicy: awscdk.RemovalPolicy_DESTROY, AutoDeleteObjects: new(true),
	})
	access := cloudfront.NewS3OriginAccessControl(s.Stack, new("PageAccess"), &cloudfront.S3OriginAccessControlProps{OriginAccessControlName: s.global()})
	routes := cloudfront.NewFunction(s.Stack, new("PageRoutes"), &cloudfront.FunctionProps{
		FunctionName: s.global(), Runtime: cloudfront.FunctionRuntime_JS_2_0(), Code: cloudfront.FunctionCode_FromInline(new(fmt.Sprintf(router, files))),
	})
	host := cloudfront.NewFunction(s.Stack, new("TellHost"), &cloudfront.FunctionProps{
		FunctionName: new(*s.global() + "-host"), Runtime: cloudfront.FunctionRuntime_JS_2_0(), Code: cloudfront.FunctionCode_FromInline(new(forwardHost)),
	})
	toAPI := &cloudfront.BehaviorOptions{
		Origin:               origins.NewHttpOrigin(new(*api.ApiId()+".execute-api."+*s.Region()+"."+*s.UrlSuffix()), nil),
		ViewerProtocolPolicy: cloudfront.ViewerProtocolPolicy_HTTPS_ONLY, AllowedMethods: cloudfront.AllowedMethods_ALLOW_ALL(),
		CachePolicy: cloudfront.CachePolicy_CACHING_DISABLED(), OriginRequestPolicy: cloudfront.OriginRequestPolicy_ALL_VIEWER_EXCEPT_HOST_HEADER(),
		ResponseHeadersPolicy: cloudfront.ResponseHeadersPolicy_SECURITY_HEADERS(),
		FunctionAssociations:  &[]*cloudfront.FunctionAssociation{{Function: host, EventType: cloudfront.FunctionEventType_VIEWER_REQUEST}},
	}
	site := cloudfront.NewDistribution(s.Stack, new("Site"), &cloudfront.DistributionProps{
		Comment: s.StackName(),
		DefaultBehavior: &cloudfront.BehaviorOptions{
			Origin:               origins.S3BucketOrigin_WithOriginAccessControl(bucket, &origins.S3BucketOriginWithOACProps{OriginAccessControl: access}),
			ViewerProtocolPolicy: cloudfront.ViewerProtocolPolicy_REDIRECT_TO_HTTPS, ResponseHeadersPolicy: s.pageHeaders(),
			FunctionAssociations: &[]*cloudfront.FunctionAssociation{{Function: routes, EventType: cloudfront.FunctionEventType_VIEWER_REQUEST}},
		},
		AdditionalBehaviors: &map[string]*cloudfront.BehaviorOptions{"/api/*": toAPI, deploy.MCPMetadataPath: toAPI},
	})
	s.upload(page, bucket)
	return "https://" + *site.DistributionDomainName(), nil
}

// plainFiles returns, as JSON, the paths of the page's files that are not assets.
func plainFiles(page string) ([]byte, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(page), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, "assets/") {
			paths = append(paths, "/"+path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(paths)
}

func (s *stack) pageHeaders() cloudfront.ResponseHeadersPolicy {
	yes := new(true)
	return cloudfront.NewResponseHeadersPolicy(s.Stack, new("PageHeaders"), &cloudfront.ResponseHeadersPolicyProps{
		ResponseHeadersPolicyName: s.global(),
		SecurityHeadersBehavior: &cloudfront.ResponseSecurityHeadersBehavior{
			ContentSecurityPolicy:   &cloudfront.ResponseHeadersContentSecurityPolicy{ContentSecurityPolicy: new(contentPolicy + *s.bucket.BucketRegionalDomainName()), Override: yes},
			ContentTypeOptions:      &cloudfront.ResponseHeadersContentTypeOptions{Override: yes},
			FrameOptions:            &cloudfront.ResponseHeadersFrameOptions{FrameOption: cloudfront.HeadersFrameOption_DENY, Override: yes},
			ReferrerPolicy:          &cloudfront.ResponseHeadersReferrerPolicy{ReferrerPolicy: cloudfront.HeadersReferrerPolicy_NO_REFERRER, Override: yes},
			StrictTransportSecurity: &cloudfront.ResponseHeadersStrictTransportSecurity{AccessControlMaxAge: awscdk.Duration_Days(new(365.0)), Override: yes},
		},
	})
}

// upload copies the page in an order that needs no invalidation. Assets are named
// by their hashes, go first and are never pruned, so an open tab keeps working;
// the rest is checked on every visit.
func (s *stack) upload(page string, bucket awss3.Bucket) {
	props := func(cache string) *deployment.BucketDeploymentProps {
		return &deployment.BucketDeploymentProps{
			Sources: &[]deployment.ISource{deployment.Source_Asset(&page, nil)}, DestinationBucket: bucket, LogGroup: s.setupLog, MemoryLimit: new(512.0),
			CacheControl: &[]deployment.CacheControl{deployment.CacheControl_FromString(&cache)},
		}
	}
	assets, rest := props("public, max-age=31536000, immutable"), props("no-cache")
	assets.Exclude, assets.Include, assets.Prune = jsii.Strings("*"), jsii.Strings("assets/*"), new(false)
	rest.Exclude = jsii.Strings("assets/*")
	first := deployment.NewBucketDeployment(s.Stack, new("PageAssets"), assets)
	deployment.NewBucketDeployment(s.Stack, new("PageIndex"), rest).Node().AddDependency(first)
}
